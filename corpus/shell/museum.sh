#!/usr/bin/env bash
# The working folder of a developer who runs a museum's collection website.
set -euo pipefail
umask 022

mkdir -p site/{css,js,pages} data/{imports,exports} images/{masters,thumbs} \
  labels docs logs scripts config db backups audio tmp/cache uploads

git init -q -b main
git config user.name mika
git config user.email mika@example.com
git config commit.gpgsign false
git config tag.gpgsign false
export GIT_AUTHOR_DATE='2024-01-08T09:00:00Z' GIT_COMMITTER_DATE='2024-01-08T09:00:00Z'
commit() {
  export GIT_AUTHOR_DATE="$2T10:00:00Z" GIT_COMMITTER_DATE="$2T10:00:00Z"
  git commit -q --author="$1 <$1@example.com>" -m "$3"
}
lines() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }

lines README.md '# Harbour Museum collection' '' 'The public catalogue and its data.' '' '## Setup' '' \
  'Run scripts/import.py, then scripts/deploy.sh.' '' '## Licence' '' 'Records are CC0. See https://museum.example.org/rights'
lines .gitignore 'logs/' 'tmp/' 'backups/' 'images/masters/' 'audio/' '.env' '*.bak'
lines .editorconfig 'root = true' '[*]' 'indent_size = 2'
lines package.json '{' '  "name": "collection-site",' '  "version": "1.2.0",' \
  '  "scripts": {"build": "eleventy", "lint": "eslint site/js", "test": "vitest"},' \
  '  "dependencies": {"lunr": "2.3.9", "openseadragon": "4.1.0"},' '  "devDependencies": {"eslint": "8.57.0", "vitest": "1.4.0"}' '}'
lines site/index.html '<html>' '<head>' '<title>Harbour Museum</title>' '<link rel="stylesheet" href="css/main.css">' '</head>' '<body>' \
  '<h1>Explore the collection</h1>' '<!-- TODO: add featured object -->' '<img src="hero.jpg" alt="Main hall">' '<img src="logo.svg">' \
  '<a href="pages/visit.html">Visit</a>' '<a href="http://shop.example.org">Shop</a>' '<footer>Copyright 2023</footer>' '</body>' '</html>'
lines site/pages/visit.html '<title>Plan your visit</title>' '<h1>Visit</h1>' '<p>Open 10:00 to 17:00, closed Monday.</p>' '<p>Tickets 12 EUR, concessions 7 EUR.</p>' '<footer>Copyright 2023</footer>'
lines site/pages/about.html '<title>About us</title>' '<h1>About</h1>' '<p>Founded in 1894 &amp; rebuilt in 1962.</p>' '<footer>Copyright 2023</footer>'
lines site/pages/shop.htm '<h1>Shop</h1>' '<p>Lorem ipsum dolor.</p>'
lines site/css/main.css 'body {' '  color: #222222;' '  background: #faf7f0;' '}' '.label {' '  color: #8b1e3f !important;' '  font-size: 14px;' '}' '.hero {' '  padding: 32px;' '}'
lines site/js/search.js 'const LIMIT = 20;' 'function search(q) {' '  console.log(q);' '  // FIXME: accents are ignored' '  return index.search(q).slice(0, LIMIT);' '}' 'function reset() {' '  var box = document.querySelector("#q");' '  box.value = "";' '}'
lines site/js/legacy.js 'var slideshow = true;'
lines site/robots.txt 'User-agent: *' 'Disallow: /admin'
lines site/sitemap.xml '<urlset>' '<url><loc>https://museum.example.org/</loc></url>' '<url><loc>https://museum.example.org/visit</loc></url>' '<url><loc>https://museum.example.org/about</loc></url>' '</urlset>'
git add -A
commit mika 2024-01-08 'Start the collection site'

lines data/objects.csv 'id,title,department,year,material,value,gallery' \
  'OB-101,Harbour at Dusk,Paintings,1872,oil,48000,G1' 'OB-102,Blue Tea Bowl,Ceramics,1710,porcelain,9200,G2' \
  'OB-103,Brass Sextant,Maritime,1805,brass,6100,G3' 'OB-104,Wedding Quilt,Textiles,1921,cotton,1500,' \
  'OB-105,Storm over the Bay,Paintings,1899,oil,72500,G1' 'OB-106,Wine Jar,Ceramics,1540,clay,13400,G2' \
  'OB-107,Ship Bell,Maritime,1788,bronze,8700,G3' 'OB-108,Silk Fan,Textiles,1860,silk,2300,G4' \
  'OB-109,Untitled,Paintings,1964,acrylic,31000,' 'OB-110,Pocket Compass,Maritime,1842,brass,950,G3' \
  'OB-111,Dragon Vase,Ceramics,1735,porcelain,56000,G2' 'OB-112,Fishing Boats,Paintings,1903,watercolour,4400,G4'
lines data/loans.csv 'object_id,borrower,country,start,due,fee,status' \
  'OB-101,Northgate Gallery,UK,2024-01-15,2024-07-15,1200,active' 'OB-106,Clay Centre,Spain,2023-05-02,2023-11-02,450,returned' \
  'OB-107,Sea Hall,Norway,2023-09-10,2024-03-10,300,overdue' 'OB-111,East Pavilion,Japan,2024-03-01,2024-12-01,2100,active' \
  'OB-112,Northgate Gallery,UK,2023-02-20,2023-08-20,150,returned'
printf '%s\t%s\t%s\t%s\n' date adults children members 2024-03-01 210 45 30 2024-03-02 480 190 72 2024-03-03 455 160 81 \
  2024-03-05 130 220 18 2024-03-06 145 12 25 2024-03-07 170 38 41 > data/visitors.tsv
lines data/exhibitions.json '[' \
  '{"slug":"tides","title":"Turning Tides","curator":"noor","opens":"2024-02-01","price":12,"published":true,"tags":["sea","painting"],"objects":["OB-101","OB-105","OB-112"]},' \
  '{"slug":"fired-earth","title":"Fired Earth","curator":"teo","opens":"2023-09-15","price":8,"published":true,"tags":["craft","asia"],"objects":["OB-102","OB-106","OB-111","OB-108"]},' \
  '{"slug":"threads","title":"Common Threads","curator":null,"opens":"2024-10-05","price":0,"published":false,"tags":["craft"],"objects":[]},' \
  '{"slug":"north-star","title":"By the North Star","curator":"noor","opens":"2024-06-20","price":15,"published":false,"tags":["sea","science"],"objects":["OB-103","OB-110"],"sponsor":"Port Trust"}' ']'
lines data/events.jsonl '{"type":"view","object":"OB-101","ms":120}' '{"type":"search","query":"vase","ms":340}' '{"type":"view","object":"OB-111","ms":95}' '{"type":"download","object":"OB-101","ms":870}'
lines config/site.json '{' '  "name": "Harbour Museum",' '  "debug": true,' '  "languages": ["en", "fr", "de"],' '  "search": {"pageSize": 20, "fuzzy": false},' \
  '  "iiif": {"url": "https://iiif.example.org", "tile": 512},' '  "hours": {"sat": "10-18", "sun": "11-16"}' '}'
lines config/staging.json '{"name": "Staging", "search": {"pageSize": 5}}'
lines config/app.ini '; collection service' '[database]' 'host=localhost' 'port=5432' '' '[cache]' 'ttl=300' ';compress=yes' '' '[uploads]' 'max_mb=25'
lines config/nginx.conf '# public site' 'server {' '    listen 8080;' '    server_name museum.example.org;' '' '    # static files' '    root /srv/site;' '    gzip on;' '}'
lines config/redirects.txt '/old-shop /shop' '/hours /visit' '/collections/ceramics /search'
lines db/schema.sql 'CREATE TABLE objects (' '  id TEXT PRIMARY KEY,' '  title TEXT' ');' 'CREATE TABLE loans (' '  object_id TEXT,' '  due DATE' ');'
git add -A
commit noor 2024-01-22 'Add catalogue data and config'
git tag v1.0
git branch old-theme

lines scripts/deploy.sh '#!/bin/bash' 'set -e' 'echo "deploying site"'
lines scripts/thumbs.sh '#!/bin/sh' '# TODO: keep aspect ratio' 'echo "making thumbnails"'
lines scripts/import.py '#!/usr/bin/env python3' 'import csv' 'import sys' '' 'def load(path):' $'\treturn list(csv.reader(open(path)))' '' 'def main():' $'\tprint(len(load(sys.argv[1])))'
chmod 755 scripts/deploy.sh scripts/import.py
lines labels/bowl.txt 'Blue Tea Bowl' 'Porcelain, c. 1710' 'The the glaze has a deep blue colour.  '
lines labels/sextant.txt 'Brass Sextant' 'Brass and glass, 1805' 'Sailors used this instrument to measure the height of the sun above the horizon and so work out their latitude at sea.'
lines labels/quilt.txt 'Wedding Quilt' '' '' '' 'Cotton, 1921' 'Gift of a local family. The colour has faded.'
printf 'Caf\351 du port\nHuile sur toile\n' > labels/cafe_fr.txt
git add -A
commit teo 2024-02-06 'Add scripts and wall labels'

lines data/tags.txt ceramics maritime Portrait textile maritime '' landscape portrait ceramics maritime 'still life'
lines data/on_display.txt OB-101 OB-102 OB-103 OB-105 OB-108 OB-110
lines data/photographed.txt OB-101 OB-102 OB-104 OB-105 OB-111
lines data/shelves.txt S10 S2 S1 S21 S3
lines data/weights.txt 4.5 0.3 12 1.25 38 0.8 7
lines docs/CHANGELOG.md '# Changelog' '' '## 1.1' '- Wall labels' '- Import script' '' '## 1.0' '- First catalogue'
lines docs/todo.md '# To do' '- [x] Import ceramics' '- [ ] Photograph the quilt' '- [ ] Translate labels' '- [x] Renew certificate'
lines docs/contacts.txt 'Registrar: registrar@example.org 555-0101' 'Press: press@example.com 555-0144' 'Conservation: lab@example.org 555-0172'
lines 'docs/Loan Agreement.txt' 'DRAFT' 'The Borrower shall insure the Object.' 'The Borrower pays for transport.' 'The Lender may recall the Object.' 'Signed on {{date}}'
git add -A
commit noor 2024-02-19 'Add lists and docs'
git rm -q site/js/legacy.js
commit mika 2024-03-04 'Remove legacy slideshow'
git tag -a v1.1 -m 'Spring release'

git switch -q -c iiif-viewer
lines site/js/viewer.js 'const viewer = OpenSeadragon({id: "zoom"});'
git add -A
commit teo 2024-03-11 'Add zoom viewer'
git switch -q -c fix-hours main
sed -i 's/17:00/18:00/' site/pages/visit.html
git add -A
commit noor 2024-03-14 'Fix closing time'
git switch -q main
sed -i 's/LIMIT = 20/LIMIT = 50/' site/js/search.js
git add -A
commit mika 2024-03-18 'Fix search limit'
printf 'thumb101' > images/thumbs/ob-101.jpg
printf 'thumb102x' > images/thumbs/ob-102.jpg
printf 'thumb101' > images/thumbs/ob-101-copy.jpg
printf 'thumb105xyz' > images/thumbs/OB-105.JPG
printf 'thumb111x1' > images/thumbs/ob-111.jpeg
git add -A
commit mika 2024-04-02 'Add thumbnails'
git remote add origin https://git.example.com/museum/collection.git

echo '.dark { background: #111111; }' >> site/css/main.css
git stash push -q -m 'dark mode trial'
echo 'Disallow: /drafts' >> site/robots.txt
git add site/robots.txt
echo '- [ ] Check alt text' >> docs/todo.md
echo 'Questions go to the registrar.' >> README.md

lines .env 'SITE_ENV=dev' 'DB_NAME=collection' 'PORT=8080'
printf 'id;title;price\r\nN-1;Oak Chest;1200,50\r\nN-2;Tin Lantern;85,00\r\n' > data/imports/auction.csv
printf '\357\273\277id,title\nD-1,Rope Ladder\nD-2,Sea Chart,torn\nD-1,Rope Ladder\n' > data/imports/donations.csv
head -n 11 data/objects.csv | sed 's/48000/45000/' > data/objects.csv.bak
lines logs/access.log \
  '192.0.2.10 - - [02/Apr/2024:09:01:12 +0000] "GET / HTTP/1.1" 200 5120 "-" "Firefox"' \
  '192.0.2.10 - - [02/Apr/2024:09:02:40 +0000] "GET /objects/OB-101 HTTP/1.1" 200 8300 "-" "Firefox"' \
  '198.51.100.7 - - [02/Apr/2024:09:45:03 +0000] "GET /old-shop HTTP/1.1" 301 160 "-" "Safari"' \
  '203.0.113.5 - - [02/Apr/2024:10:10:19 +0000] "GET /objects/OB-999 HTTP/1.1" 404 310 "-" "Crawlbot"' \
  '203.0.113.5 - - [02/Apr/2024:10:10:21 +0000] "GET /objects/OB-101 HTTP/1.1" 200 8300 "-" "Crawlbot"' \
  '192.0.2.10 - - [02/Apr/2024:10:30:55 +0000] "POST /contact HTTP/1.1" 500 90 "-" "Firefox"' \
  '198.51.100.7 - - [02/Apr/2024:10:41:08 +0000] "GET /search?q=vase HTTP/1.1" 200 2700 "-" "Safari"' \
  '192.0.2.44 - - [02/Apr/2024:11:05:31 +0000] "GET /search?q=bell HTTP/1.1" 200 2450 "-" "Chrome"' \
  '192.0.2.10 - - [02/Apr/2024:11:20:00 +0000] "GET /objects/OB-101 HTTP/1.1" 200 8300 "-" "Firefox"'
lines logs/import.log '2024-04-01 02:00:00 INFO import started' '2024-04-01 02:00:04 WARN OB-104 has no gallery' '2024-04-01 02:00:09 ERROR OB-109 image missing' \
  '2024-04-01 02:01:30 INFO import finished' '2024-04-02 02:00:00 INFO import started' '2024-04-02 02:00:05 DEBUG batch size 100' \
  '2024-04-02 02:00:12 ERROR database timeout' '2024-04-02 02:00:42 WARN retrying' '2024-04-02 02:02:10 INFO import finished'
printf '\033[32mok\033[0m pages built\n\033[31mfailed\033[0m thumbnails\n' > logs/build.log
: > logs/cron.log
printf '%s\n' '2024-03-01 02:00:00 INFO import started' '2024-03-01 02:00:07 ERROR disk full' '2024-03-01 02:00:08 INFO import aborted' | gzip -n > logs/march.log.gz
truncate -s 2000000 images/masters/ob-101.tif
truncate -s 550000 images/masters/ob-102.tif
truncate -s 420000 images/masters/ob-105.tif
truncate -s 130000 'images/masters/main hall.png'
truncate -s 260000 audio/stop1.mp3
truncate -s 70000 audio/stop2.mp3
echo 'finder' > images/.DS_Store
echo 'cached index' > tmp/cache/index.tmp
: > tmp/import.lock
tar --sort=name --mtime='2024-03-01 00:00Z' --owner=0 --group=0 --numeric-owner -cf - site | gzip -n > backups/site.tar.gz
gzip -nc db/schema.sql > backups/db.sql.gz
ln -s data/objects.csv catalogue.csv
ln -s ../images/banner.png site/banner.png
chmod 600 .env
chmod 666 data/imports/auction.csv
chmod 444 db/schema.sql
chmod 777 uploads

ages=(2 3 4 5 10 11 12 17 18 19 23 24 25)
n=0
while IFS= read -r -d '' f; do
  touch -d "${ages[n]:-$((n * 6 - 37))} days ago" "$f"
  n=$((n + 1))
done < <(find . -path ./.git -prune -o -type f -print0 | LC_ALL=C sort -zr)
touch -d '3 hours ago' logs/access.log
touch -d '20 minutes ago' docs/todo.md
touch -d '500 days ago' images/masters/ob-105.tif
git update-index -q --refresh > /dev/null || true
