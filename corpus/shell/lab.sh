#!/usr/bin/env bash
# Builds a field ecologist's working folder in the current directory.
set -euo pipefail
umask 022

mkdir -p data/{raw,clean,weather} photos/{alder_creek,birch_fen,camtrap,unsorted} \
  notes/old drafts/figures scripts logs/archive config audio maps admin backup outbox tmp .cache

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }
tabs() { tr '|' '\t' > "$1"; }
blob() { printf '\0%s\n' "${3:-$1}" > "$1"; truncate -s "$2" "$1"; }

cat > README.md <<'E'
# Wetland survey

Plants, birds and water chemistry at four sites.

## Layout
Raw measurements are in data/raw. Never edit them by hand.
Instrument output goes to logs.

## Contact
Write to fieldteam@example.org or see https://example.org/wetland
E
put todo.txt '[ ] calibrate pH probe' '[x] order sample bags' '[ ] renew permit for Heron Marsh' \
  '[ ] URGENT replace battery in logger B' '[x] back up camera cards' '' '[ ] send draft to coauthors' \
  '[x] wash waders' '[ ] label soil cores'
put species.txt 'Carex nigra' 'Alnus glutinosa' 'Juncus effusus' 'Betula pubescens' 'Carex rostrata' '' \
  'Juncus effusus' 'Typha latifolia' 'Salix cinerea' 'Carex nigra' 'Drosera rotundifolia' '' \
  'Mentha aquatica' 'Carex nigra' 'Iris pseudacorus' 'Phragmites australis'
cat > samples.csv <<'E'
sample_id,site,date,depth_cm,ph,nitrate,collector,status
S001,alder_creek,2024-05-03,10,6.8,2.4,mika,done
S002,birch_fen,2024-05-04,25,4.9,0.6,noor,done
S003,heron_marsh,2024-05-09,5,7.4,5.1,teo,pending
S004,alder_creek,2024-05-17,30,6.5,3.3,mika,done
S005,otter_pond,2024-05-22,15,7.9,11.2,noor,lost
S006,birch_fen,2024-06-02,40,4.4,0.3,mika,pending
S007,heron_marsh,2024-06-08,20,7.1,6.7,teo,done
S008,alder_creek,2024-06-14,12,6.2,1.9,noor,done
S009,birch_fen,2024-06-21,35,5.2,0.9,mika,done
S010,otter_pond,2024-07-01,8,8.3,9.5,teo,pending
S011,alder_creek,2024-07-06,45,6.6,4.2,mika,done
S012,heron_marsh,2024-07-15,18,7.6,7.8,noor,pending
S013,alder_creek,2024-07-19,22,5.8,2.8,mika,lost
S014,birch_fen,2024-07-27,50,4.7,1.4,noor,done
E
cat > sites.csv <<'E'
site,habitat,lat,lon,elevation,owner
alder_creek,stream,54.312,-2.741,120,county
birch_fen,fen,54.358,-2.803,215,trust
heron_marsh,marsh,54.204,-2.866,8,private
otter_pond,pond,54.277,-2.692,64,trust
raven_moor,bog,54.421,-2.615,430,trust
E
tabs data/birds.tsv <<'E'
date|site|species|count|observer
2024-05-03|alder_creek|dipper|2|mika
2024-05-04|birch_fen|snipe|5|noor
2024-05-09|heron_marsh|heron|7|teo
2024-05-09|heron_marsh|mallard|23|teo
2024-05-22|otter_pond|mallard|14|noor
2024-06-02|birch_fen|curlew|3|mika
2024-06-08|heron_marsh|teal|31|teo
2024-06-14|alder_creek|heron|1|noor
2024-06-21|birch_fen|snipe|9|mika
2024-07-01|otter_pond|coot|12|teo
2024-07-06|alder_creek|kingfisher|0|mika
2024-07-15|heron_marsh|mallard|18|teo
E
cat > data/trees.csv <<'E'
tag,plot,species,dbh,height,alive
101,A,alder,24.5,14.2,yes
102,A,birch,12.1,9.8,yes
103,A,alder,31.0,17.5,no
104,B,willow,8.4,5.1,yes
105,B,birch,18.7,12.6,yes
106,B,alder,42.3,21.4,yes
107,C,oak,66.9,24.8,yes
108,C,birch,15.2,11.3,no
109,C,willow,9.6,6.7,yes
110,A,alder,27.8,15.9,yes
E
put data/raw/quadrats_may.csv quadrat,taxon,cover Q1,Carex,35 Q2,Juncus,20 Q3,Typha,NA Q4,Carex,60 Q2,Juncus,20 Q5,Mentha,5
put data/raw/quadrats_june.csv quadrat,taxon,cover Q1,Carex,45 Q2,Juncus,25 Q3,Typha,15 Q4,Carex,70 Q5,Mentha,NA Q6,Iris,NA Q7,Salix,10
put data/raw/quadrats_july.csv quadrat,taxon,cover Q1,Carex,55 Q2,Juncus,30 Q3,Typha,40 Q4,Carex,75
printf '%s\r\n' 'core;moisture;carbon' 'C1;41,5;12,2' 'C2;63,0;30,8' 'C3;28,4;6,1' 'C4;55,7;22,9' > data/raw/soil_export.csv
put data/raw/depths.txt 42 7 118 63 15 7 91 230 56 34 63 7
put data/raw/tag_ids.txt T-014 T-003 T-027 T-003 T-041 T-009 T-014 T-032 T-003
cp data/raw/quadrats_july.csv data/clean/quadrats_july.csv
put data/clean/quadrats_may.csv quadrat,taxon,cover Q1,Carex,35 Q2,Juncus,20 Q4,Carex,60 Q5,Mentha,5
: > data/clean/results.csv
put data/weather/rain.csv day,rain_mm,tmin,tmax,wind 2024-06-01,0,6.1,17.2,12 2024-06-02,4.2,8.3,15.1,25 \
  2024-06-03,18.6,9.0,13.4,41 2024-06-04,0,-1.2,16.8,8 2024-06-05,1.1,5.5,19.9,15 \
  2024-06-06,0,10.4,24.3,6 2024-06-07,11.3,11.7,21.5,33
put data/weather/rain_2023.csv day,rain_mm 2023-06-01,2.5 2023-06-02,0 2023-06-03,7.9 2023-06-04,13.1
gzip -n data/weather/rain_2023.csv

cat > sensors.json <<'E'
[
  {"id": "TL-01", "type": "temperature", "site": "alder_creek", "battery": 87, "active": true, "tags": ["shade", "water"]},
  {"id": "TL-02", "type": "temperature", "site": "birch_fen", "battery": 12, "active": true, "tags": ["soil"]},
  {"id": "WL-01", "type": "level", "site": "heron_marsh", "battery": 64, "active": false, "tags": ["water", "tidal"]},
  {"id": "CT-01", "type": "camera", "site": "otter_pond", "battery": 45, "active": true, "tags": []},
  {"id": "CT-02", "type": "camera", "site": "alder_creek", "battery": 5, "active": false, "tags": ["shade"]},
  {"id": "TL-03", "type": "temperature", "site": "alder_creek", "battery": 98, "active": true, "tags": ["water"]}
]
E
cat > config/station.json <<'E'
{
  "name": "Fen Station",
  "location": {"lat": 54.358, "lon": -2.803, "elevation": 215},
  "logging": {"interval": 15, "format": "csv", "upload": false},
  "thresholds": {"battery": 20, "temperature": {"min": -5, "max": 35}},
  "channels": ["air", "soil", "humidity", "rain"],
  "contact": {"handle": "noor", "email": "noor@example.org"}
}
E
put data/sightings.jsonl '{"animal":"otter","camera":"CT-01","hour":23,"confidence":0.94}' \
  '{"animal":"fox","camera":"CT-02","hour":2,"confidence":0.81}' '{"animal":"deer","camera":"CT-02","hour":5,"confidence":0.99}' \
  '{"animal":"otter","camera":"CT-01","hour":4,"confidence":0.58}' '{"animal":"badger","camera":"CT-02","hour":1,"confidence":0.73}' \
  '{"animal":"otter","camera":"CT-01","hour":21,"confidence":0.88}' '{"animal":"fox","camera":"CT-02","hour":22,"confidence":0.42}'
put admin/permits.json '[{"number":"P-311","site":"birch_fen","fee":40,"expires":"2025-03-31","holder":"mika"},{"number":"P-298","site":"heron_marsh","fee":125,"expires":"2024-08-15","holder":"teo"},{"number":"P-340","site":"otter_pond","fee":0,"expires":"2026-01-10","holder":null}]'
put admin/expenses.csv item,category,amount,paid_by waders,gear,89.50,mika diesel,travel,62.10,teo \
  reagents,lab,240.00,noor batteries,gear,31.75,mika ferry,travel,18.00,noor filters,lab,54.20,mika
put admin/volunteers.txt 'mika mika@example.org 555-0141' 'noor noor@example.org 555-0172' \
  'teo teo@example.com 555-0113' 'ana ana@example.net 555-0190' 'jun jun@example.com 555-0155'
put config/logger.ini '# logger settings' '[sampling]' 'interval=15' 'units=celsius' '' '# radio link' '[radio]' 'channel=7' 'power=low' 'debug=true'

put notes/2024-05-03.txt 'Alder Creek, light rain, water high.' 'Two dippers under the bridge.' \
  'Otter spraint on the flat rock.' '' 'TODO check the staff gauge' 'Collected S001 near the weir.'
put notes/2024-06-02.txt 'Birch Fen, windy and cold.' 'Curlew calling all morning.' 'Sundew in flower by the boardwalk.' \
  '' 'Collected S006, very peaty.' 'Logger B battery is low.' 'TODO bring spare battery'
put notes/2024-07-15.txt 'Heron Marsh, hot, no rain.' 'One otter and a heron at dawn.' 'Fence broken at the north gate.' \
  'Collected S012, bottle from S007 found in the reeds.'
put 'notes/team meeting.txt' 'Present: mika, noor, teo' '' '' 'Budget is tight this year.  ' \
  'ACTION noor: book the van' 'ACTION teo: repair the fence ' '   Next survey is in August.' 'ACTION mika: finish the draft'
put notes/protocol.md '# Sampling protocol' '' '## Water' '1. Rinse the bottle three times.' '2. Fill it below the surface.' \
  '3. Measure pH at once.' '' '## Soil' '1. Clear the litter.' '2. Push the corer to 30 cm.' '3. Bag and label the core.' '' \
  '## Safety' 'Never work alone near deep water.'
put notes/seen_spring.txt curlew dipper heron lapwing mallard snipe
put notes/seen_summer.txt coot curlew heron kingfisher mallard swallow teal
put notes/old/ideas.txt 'Try eDNA for otter presence.' 'Compare grazed and ungrazed plots.'
printf 'For\xeat humide, pr\xe8s de la rivi\xe8re\n' > notes/old/visitor_latin1.txt
: > notes/blank.txt

cat > drafts/paper.md <<'E'
# Nitrate and sedge cover in four wetlands

## Introduction
Wetlands hold nitrate that would otherwise reach the sea.
Sedges such as Carex nigra recieve little attention. TODO add citation

## Methods
We sampled each quadrat monthly from May to July.
Water colour and pH were recorded in the field (Figure 1).

## Results
Sedge cover fell as nitrate rose (Figure 2).
The colour of the water did not predict cover (Table 1).
TODO report the confidence interval

## Discussion
Ponds recieve more runoff than fens, and each quadrat reflects that.
E
head -n 10 drafts/paper.md > drafts/paper_v1.md
cp drafts/paper_v1.md drafts/paper.md.bak
put drafts/abstract.txt 'We measured nitrate and plant cover in four wetlands over one summer.' \
  'Sedge cover was highest where nitrate was lowest.' 'The pond had the most nitrate and the fen had the least.' \
  'Buffer strips may protect sedge communities.'
put drafts/refs.bib '@article{fen2019,' '  title = {Nutrients in fens},' '  year = {2019}' '}' '@book{sedges2007,' \
  '  title = {A key to sedges},' '  year = {2007}' '}' '@article{runoff2021,' '  title = {Runoff and ponds},' '  year = {2021}' '}'
blob 'drafts/grant proposal.docx' 48000
blob drafts/poster.pdf 310000
blob drafts/figures/fig1.png 21000
blob drafts/figures/fig2.png 34000

put scripts/clean_data.py '#!/usr/bin/env python3' 'import csv' 'import sys' '' '# TODO handle NA values' 'def load(path: str) -> list:' \
  '    return list(csv.reader(open(path)))' '' 'def main() -> None:' '    print(load(sys.argv[1]))' '' 'main()'
put scripts/plot_cover.R '# Plot cover by quadrat' 'library(ggplot2)' 'library(dplyr)' 'd <- read.csv("data/raw/quadrats_may.csv")' 'ggplot(d, aes(quadrat, cover)) + geom_col()'
put scripts/diversity.R '# Shannon index' 'library(vegan)' 'library(dplyr)' 'd <- read.csv("samples.csv")' '# FIXME drop lost samples' 'print(diversity(d[["nitrate"]]))'
put scripts/backup.sh '#!/bin/sh' 'tar -czf backup/data.tar.gz data'
put scripts/import_card.sh '#!/bin/sh' '# Copy new pictures from the card' 'cp card/*.JPG photos/unsorted/'

cat > logs/logger_a.log <<'E'
2024-07-01 06:00:00 INFO TL-01 started
2024-07-01 06:15:00 INFO TL-01 temp=11.4
2024-07-01 12:15:00 INFO TL-03 temp=16.9
2024-07-01 18:30:00 WARN TL-01 clock drift 4s
2024-07-02 06:15:00 INFO TL-01 temp=10.8
2024-07-02 09:45:00 ERROR TL-03 read timeout
2024-07-02 09:46:00 INFO TL-03 restarted
2024-07-02 12:15:00 INFO TL-03 temp=18.2
2024-07-03 03:00:00 ERROR TL-01 card full
2024-07-03 06:15:00 INFO TL-01 temp=9.7
2024-07-03 14:20:00 WARN TL-03 probe out of water
2024-07-03 14:50:00 ERROR TL-03 read timeout
2024-07-04 06:15:00 INFO TL-01 temp=12.3
2024-07-04 20:00:00 INFO TL-01 stopped
E
put logs/logger_b.log '2024-07-01 06:00:00 INFO TL-02 started' '2024-07-01 06:15:00 INFO TL-02 temp=8.6' \
  '2024-07-02 01:10:00 WARN TL-02 battery low' '2024-07-02 06:15:00 INFO TL-02 temp=7.9' \
  '2024-07-03 01:10:00 WARN TL-02 battery low' '2024-07-03 22:40:00 ERROR TL-02 battery critical'
put logs/gps.log 'WP01 54.312 -2.741 sats=9 fix' 'WP02 54.314 -2.745 sats=7 fix' 'WP03 0 0 sats=2 nofix' \
  'WP04 54.358 -2.803 sats=11 fix' 'WP05 0 0 sats=1 nofix' 'WP06 54.204 -2.866 sats=8 fix'
put logs/upload.log '192.0.2.14 sent rain.csv 2048 OK' '192.0.2.31 sent birds.tsv 512 FAILED' '192.0.2.14 sent trees.csv 1024 OK' \
  '198.51.100.7 sent samples.csv 4096 OK' '192.0.2.14 sent birds.tsv 512 OK' '192.0.2.31 sent rain.csv 2048 FAILED'
: > logs/sonde.log
put logs/archive/logger_2023.log '2023-09-10 06:00:00 INFO TL-01 started' '2023-09-11 02:30:00 ERROR TL-01 water in housing' \
  '2023-09-12 08:00:00 WARN TL-01 battery low' '2023-09-12 09:00:00 INFO TL-01 stopped'
gzip -n logs/archive/logger_2023.log
put logs/archive/calibration.log '2024-03-01 pH4 4.02 pass' '2024-03-01 pH7 7.31 fail' '2024-03-02 pH7 7.01 pass'

blob photos/alder_creek/IMG_0101.jpg 142000
blob photos/alder_creek/IMG_0102.jpg 167000
blob photos/alder_creek/weir.jpg 88000 weir
blob photos/birch_fen/IMG_0201.jpg 121000
blob photos/birch_fen/sundew.jpeg 76000
blob photos/camtrap/CAM_001.JPG 56000
blob photos/camtrap/CAM_002.JPG 59000
blob photos/camtrap/CAM_003.JPG 63000
blob photos/camtrap/otter.mp4 1400000
blob 'photos/unsorted/weir copy.jpg' 88000 weir
blob photos/unsorted/Thumbs.db 3000
blob audio/dawn_chorus.wav 720000
blob audio/bats.wav 260000
put maps/transect.gpx '<gpx>' '<wpt lat="54.312" lon="-2.741"><name>weir</name></wpt>' '<wpt lat="54.358" lon="-2.803"><name>boardwalk</name></wpt>' '</gpx>'
put tmp/scratch.tmp 'half a thought'
: > tmp/export.tmp
put .Rhistory 'library(vegan)' 'summary(d)' 'plot(d)' 'summary(d)'
put .env 'STATION=fen' 'SEASON=2024'
blob photos/.DS_Store 600
blob .cache/tiles.bin 15000

mkdir season2023
put season2023/counts.csv species,count heron,4 snipe,11 teal,26
put season2023/summary.txt 'A dry year.' 'Snipe bred at Birch Fen.'
tar --sort=name --mtime='2023-12-01 00:00Z' --owner=0 --group=0 --numeric-owner -cf - season2023 | gzip -n > backup/season2023.tar.gz
rm -r season2023

ln -s data/raw/quadrats_july.csv latest.csv
ln -s ../card/DCIM photos/sdcard
chmod 755 scripts/backup.sh scripts/clean_data.py
chmod 600 .env admin/volunteers.txt
chmod 444 data/raw/quadrats_may.csv
chmod 666 tmp/scratch.tmp
chmod 700 admin

age() { while (($#)); do touch -h -d "$1 days ago" "$2"; shift 2; done; }
days=101
while IFS= read -r -d '' file; do
  age "$days" "$file"
  days=$((days + 1))
done < <(find . ! -type d -print0 | LC_ALL=C sort -z)
touch -d '3 hours ago' todo.txt
touch -d '9 hours ago' logs/logger_a.log
age 2 drafts/paper.md 4 samples.csv 5 photos/camtrap/CAM_003.JPG 10 logs/logger_b.log 11 notes/2024-07-15.txt \
  17 data/raw/quadrats_july.csv 18 photos/camtrap/otter.mp4 19 sensors.json 24 scripts/diversity.R \
  38 data/raw/quadrats_june.csv 41 notes/2024-06-02.txt 45 tmp/scratch.tmp 48 photos/birch_fen/IMG_0201.jpg \
  52 logs/gps.log 72 notes/2024-05-03.txt 75 data/raw/quadrats_may.csv 230 drafts/paper_v1.md 260 logs/archive/calibration.log \
  410 backup/season2023.tar.gz 440 logs/archive/logger_2023.log.gz 470 data/weather/rain_2023.csv.gz 820 notes/old/ideas.txt
