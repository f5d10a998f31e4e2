#!/usr/bin/env bash
# The working folder of a small map publisher.
set -euo pipefail
umask 022

mkdir -p maps/{city,hiking,nautical,drafts} maps/tiles/{10,11,12} data/gpx/2023 data/shapes \
  styles scripts docs/licences logs/old print/{proofs,outbox} web/{css,img} backup cache/render incoming .thumbs

w() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
big() { printf 'atlas %s\n' "$1" > "$1"; truncate -s "$2" "$1"; }
svg() { w "$1" '<svg xmlns="http://www.w3.org/2000/svg">' "<title>$2</title>" "<g font-family=\"$3\" stroke=\"$4\">" "${@:5}" '</g>' '</svg>'; }
gpx() {
  local f=$1 n=$2 i
  {
    printf '<gpx creator="%s">\n' "$3"
    for ((i = 1; i <= n; i++)); do printf '<trkpt lat="54.%d" lon="-3.%d"><ele>%d</ele></trkpt>\n' $((400 + i)) $((100 + n * i)) $((200 + n * i)); done
    echo '</gpx>'
  } > "$f"
}

w README.md '# Fellside Maps' '' 'Sheets live in maps, survey data in data.' 'Send proofs to print@example.com before Friday.' '' '## Building' 'Run scripts/render.sh, then scripts/publish.sh.' 'TODO: describe the tile cache' '' '## Contact' 'Write to office@example.com or see https://example.com/maps'
w places.txt Keswick Ambleside Penrith Kendal Keswick 'Pooley Bridge' Grasmere Coniston Kendal Ulverston Keswick 'Newby Bridge' Buttermere Windermere Alston
w index_old.txt Alston Ambleside Coniston Grasmere Kendal Keswick Shap
w index_new.txt Alston Ambleside Buttermere Coniston Kendal Keswick Penrith Ulverston
w heights.txt 978 950 931 899 868 803 451 964 87 1085 762 950
w notes.txt 'Spring edition checklist' '' 'TODO check the colour of the contour lines' '  The footbridge at Grasmere is closed' 'Harbour soundings date from 2019  ' '' '' 'todo redraw the harbour inset' 'BEGIN errata' 'Sheet 4 shows the wrong   ferry route' 'Sheet 12 lacks a scale bar' 'END errata' 'Keep the colour key and the colour bar together'
printf 'road: red\r\nriver: blue\r\nforest: green\r\nrailway: black\r\n' > legend.txt
w render.conf '# renderer settings' 'dpi=300' 'projection=EPSG:27700' 'paper=A2' '' '# tiles' 'min_zoom=10' 'max_zoom=12' 'tile_url=http://tiles.example.com' 'debug=false'
w catalog.csv 'sku,title,series,scale,price,stock' 'C01,Kendal Streets,city,10000,5.50,120' 'C02,Penrith Streets,city,12000,4.95,0' 'H01,Helvellyn,hiking,25000,9.99,340' 'H02,Scafell,hiking,25000,10.50,85' 'H03,Skiddaw,hiking,40000,8.75,14' 'N01,Solway Firth,nautical,50000,18.00,32' 'N02,Morecambe Bay,nautical,75000,21.00,7'
w orders.csv 'id,date,shop,sku,qty' '101,2024-03-02,Bookends,H01,20' '102,2024-03-09,Trailhead,H02,35' '103,2024-03-21,Bookends,C01,10' '104,2024-04-04,Chandlery,N01,6' '105,2024-04-15,Trailhead,H01,50' '106,2024-05-01,Bookends,H03,12' '107,2024-05-18,Chandlery,N02,4' '108,2024-05-27,Trailhead,H01,25' '109,2024-06-03,Bookends,C01,15'
w .editorconfig 'root = true' '[*]' 'indent_style = space'
w notes.txt~ 'Spring edition checklist'

svg maps/city/kendal.svg Kendal Helvetica '#cc0000' '<path d="M0 0L9 9"/>' '<text>Copyright 2023 Fellside</text>'
svg maps/city/penrith.svg Penrith Arial '#cc0000' '<path d="M1 0L4 9"/>' '<path d="M2 2L8 1"/>' '<text>Copyright 2024 Fellside</text>'
svg 'maps/city/old town.svg' 'Old Town' Helvetica '#333333' '<text>DRAFT</text>'
svg maps/hiking/helvellyn.svg Helvellyn Helvetica '#996633' '<path id="contour-900" d="M0 1L2 3"/>' '<path id="contour-800" d="M0 2L4 6"/>' '<path id="footpath" d="M5 5L7 7"/>' '<text>Copyright 2023 Fellside</text>'
svg maps/drafts/skiddaw_draft.svg Skiddaw Arial '#996633' '<path id="contour-700" d="M3 1L2 8"/>' '<text>DRAFT</text>'
cp maps/city/kendal.svg maps/drafts/kendal_copy.svg
big maps/city/kendal.pdf 184000
big maps/hiking/helvellyn.pdf 326000
big maps/hiking/relief.tif 1500000
big maps/hiking/Scafell.PDF 141000
big maps/nautical/solway.pdf 88000
big maps/nautical/depths.tif 640000
big maps/drafts/sketch.tmp 2300
big maps/drafts/kendal.svg.bak 410
: > maps/drafts/untitled.svg
big maps/tiles/10/500_325.png 4300
big maps/tiles/10/501_325.png 6700
big maps/tiles/11/1001_650.png 12800
big maps/tiles/11/1002_650.png 15900
big maps/tiles/12/2003_1301.png 27100
: > maps/tiles/12/2004_1301.png

gpx data/gpx/ridge.gpx 9 Garmin
gpx data/gpx/lakeshore.gpx 14 OsmAnd
gpx data/gpx/2023/quarry.gpx 5 Garmin
big data/shapes/roads.shp 236000
big data/shapes/roads.dbf 43000
big data/shapes/rivers.shp 73000
w data/shapes/roads.prj 'PROJCS["OSGB36",AUTHORITY["EPSG","27700"]]'
printf '%s\t%s\t%s\n' name height area Scafell 964 south Helvellyn 950 east Skiddaw 931 north Catbells 451 west Blencathra 868 north Bowfell 902 south > data/peaks.tsv
w data/towns.csv 'town,lat,lon,population' 'Kendal,54.328,-2.746,29593' 'Penrith,54.664,-2.752,16700' 'Keswick,54.601,-3.134,4658' 'Alston,54.812,-2.439,1105'
w data/huts.json '[' '{"name":"Black Sail","beds":16,"open":true},' '{"name":"Skiddaw House","beds":22,"open":false},' '{"name":"Dubs","beds":6,"open":true}' ']'
w styles/outdoor.json '{' '  "name": "outdoor",' '  "font": {"family": "Helvetica", "size": 9},' '  "layers": ["water", "contour", "paths"]' '}'
w styles/night.json '{"name": "night", "font": {"family": "Arial", "size": 10}, "layers": ["water"]}'

w scripts/render.sh '#!/bin/bash' '# render every sheet' 'python3 scripts/tiles.py' 'echo rendered'
w scripts/publish.sh '#!/bin/sh' '# TODO check the proofs first' '' 'cp maps/city/kendal.pdf web/' 'echo published'
w scripts/tiles.py '#!/usr/bin/env python3' 'import math' 'import os' '' 'def count(zoom):' '    return math.pow(4, zoom)' '' 'print(os.getcwd(), count(10))'
w scripts/reproject.py 'import math' '# FIXME assumes EPSG:4326' 'def radians(d):' $'\treturn d * math.pi / 180'
big scripts/tiles.pyc 900
w docs/style-guide.md '# Style guide' '' 'Set labels in Helvetica.' 'Each contour is brown in colour.' 'TODO: marsh symbol' '' '## Scale bars' 'Always give kilometres.'
w 'docs/field notes.txt' 'Gate locked near Keswick' 'New footpath above Grasmere' '' 'Quarry track washed out'
w docs/licences/osm.txt 'Contains OpenStreetMap data.' 'Copyright OpenStreetMap contributors' 'See http://osm.example.org/licence'
w docs/licences/README 'One file for each data source.'

w logs/render.log '2024-06-01 08:00:03 INFO start kendal' '2024-06-01 08:01:10 WARN missing font Arial' '2024-06-01 08:02:44 INFO done kendal' '2024-06-02 09:15:00 INFO start helvellyn' '2024-06-02 09:19:31 ERROR out of memory' '2024-06-02 09:30:12 INFO start solway' '2024-06-03 10:05:55 ERROR timeout on solway' '2024-06-03 10:07:20 WARN label overlap' '2024-06-03 10:12:08 INFO done solway'
w logs/access.log '192.0.2.10 GET /index.html 200 812' '192.0.2.10 GET /tiles/10/500_325.png 200 4300' '198.51.100.7 GET /tiles/13/1_1.png 404 90' '203.0.113.5 POST /order 500 120' '192.0.2.10 GET /shop.html 200 640' '198.51.100.7 GET /index.html 200 812' '192.0.2.10 GET /favicon.ico 404 90' '198.51.100.7 GET /index.html 200 812'
: > logs/upload.log
w logs/old/render-april.log '2024-04-11 07:00:00 INFO start penrith' '2024-04-11 07:04:09 ERROR disk full' '2024-04-12 07:00:00 INFO done penrith'
printf '%s\n' '2024-02-05 06:00:00 INFO start scafell' '2024-02-05 06:08:00 ERROR bad projection' | gzip -n > logs/old/render-february.log.gz
big print/proofs/cover.pdf 112000
big 'print/proofs/back cover.pdf' 57000
big print/proofs/cover.eps 33000
w web/index.html '<html>' '<title>Fellside Maps</title>' '<a href="http://example.com/shop.html">Shop</a>' '<p>Copyright 2023 Fellside</p>' '</html>'
w web/shop.html '<html>' '<title>Shop</title>' '<img src="img/logo.png">' '<p>Helvellyn sheet</p>' '<p>Kendal sheet</p>' '</html>'
w web/css/site.css 'body { font-family: Helvetica; }' 'a { color: #cc0000; }'
w web/.htaccess 'Options -Indexes'
big web/img/logo.png 8100
big web/img/banner.jpg 66000
big web/img/SHOP.JPG 21500
big cache/render/job1.tmp 5200
big cache/render/job2.tmp 18300
: > cache/render.lock
big .thumbs/kendal.png 1700
w backup/catalog.csv.bak 'sku,title,series,scale,price,stock' 'C01,Kendal Streets,city,10000,5.00,200'
tar --sort=name --mtime='2024-01-10 00:00Z' --owner=0 --group=0 -cf - styles | gzip -n > backup/styles.tar.gz
ln -s maps/hiking/helvellyn.pdf latest.pdf
ln -s ../maps/tiles web/tiles
ln -s ../maps/city/carlisle.pdf print/carlisle.pdf

chmod 755 scripts/render.sh scripts/tiles.py
chmod 600 orders.csv backup/catalog.csv.bak
chmod 666 maps/drafts/sketch.tmp web/shop.html
chmod 777 web/img/banner.jpg incoming
chmod 444 docs/licences/osm.txt maps/nautical/solway.pdf
chmod 664 data/towns.csv maps/city/penrith.svg
chmod 700 backup
chmod 775 print/proofs

n=0
while IFS= read -r -d '' f; do
  touch -d "$((104 + (n * 37) % 79 * 3)) days ago" "$f"
  n=$((n + 1))
done < <(find . -type f -print0 | LC_ALL=C sort -z)
age() { touch -d "$1 ago" "$2"; }
age '20 minutes' logs/render.log
age '3 hours' logs/access.log
age '9 hours' maps/drafts/skiddaw_draft.svg
age '4 days' maps/city/penrith.svg
age '5 days' maps/tiles/12/2003_1301.png
age '100 hours' notes.txt
age '10 days' cache/render/job2.tmp
age '11 days' data/gpx/ridge.gpx
age '17 days' print/proofs/cover.pdf
age '19 days' orders.csv
age '22 days' maps/hiking/helvellyn.pdf
age '24 days' scripts/render.sh
age '41 days' catalog.csv
age '47 days' cache/render/job1.tmp
age '52 days' web/index.html
age '73 days' logs/old/render-april.log
age '420 days' data/gpx/2023/quarry.gpx
age '510 days' maps/nautical/depths.tif
age '800 days' docs/licences/osm.txt
