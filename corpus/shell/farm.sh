#!/usr/bin/env bash
# A field researcher's working folder: a wheat and barley trial.
set -euo pipefail
umask 022

mkdir -p measurements/raw measurements/old photos/north photos/south photos/drone \
  reports/drafts reports/final scripts/__pycache__ settings logs/old downloads \
  archives backup notes tmp outbox .cache

put() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
blob() { printf '%s\n' "$1" > "$1"; truncate -s "$2" "$1"; }

put measurements/yield.csv plot,field,crop,yield_kg,moisture,observer \
  P01,north,wheat,412,13.5,amara P02,north,barley,388,14.2,jonas \
  P03,north,oats,295,12.8,amara P04,south,wheat,530,15.1,mei \
  P05,south,barley,400,13.9,amara P06,south,wheat,476,16.4,tariq \
  P07,river,oats,98,18.0,jonas P08,river,wheat,351,14.0,amara \
  P09,river,barley,267,17.3,mei P10,north,wheat,445,11.9,jonas \
  P11,south,rye,300,12.2,amara P12,south,oats,319,15.0,mei
put measurements/soil.csv sample,plot,depth_cm,ph,nitrogen \
  S1,P01,10,6.5,42 S2,P01,30,6.8,28 S3,P04,10,7.2,55 S4,P04,30,7.0,31 \
  S5,P07,10,5.4,9 S6,P07,60,5.9,12 S7,P09,20,6.0,30 S8,P10,20,7.6,104
printf '%s\t%s\t%s\t%s\t%s\n' date rain_mm tmin tmax wind \
  2024-05-01 0 6 18 12 2024-05-02 12.5 8 15 25 2024-05-03 3 -2 11 9 \
  2024-05-04 0 4 20 7 2024-05-05 27 9 16 41 2024-06-01 5 12 25 14 \
  2024-06-02 0 14 31 5 2024-06-03 8.5 13 27 20 > measurements/weather.tsv
put measurements/crew.csv name,role,hours,samples,km \
  amara,lead,142,310,820 jonas,technician,160,275,1140 mei,student,88,342,260 \
  tariq,student,40,96,415 olga,driver,120,12,2380 pedro,technician,100,188,95
put measurements/heights.txt 72 85 101 64 85 93 110 58 72 99
put measurements/raw/probe_a.dat '# probe A' '06:00 21.4' '07:00 21.1' '08:00 NA' '09:00 19.8' '10:00 19.2'
put measurements/raw/probe_b.dat '# probe B' '06:00 30.2' '07:00 -999' '08:00 29.5' '09:00 -999' '10:00 28.7' '11:00 28.1'
put measurements/raw/probe_c.dat '# probe C' '06:00 17.0' '07:00 16.6'
: > measurements/raw/probe_d.dat
blob measurements/raw/spectra.bin 1200000
put measurements/old/yield.csv plot,field,crop,yield_kg,moisture,observer \
  P01,north,wheat,390,13.1,amara P02,north,barley,388,14.2,jonas P04,south,wheat,501,14.7,mei
printf 'station;level\r\nweir;42\r\nbridge;57\r\nmill;38\r\n' > measurements/old/river.csv

blob photos/north/IMG_0101.jpg 84000
blob photos/north/IMG_0102.jpg 121000
blob photos/north/IMG_0103.JPG 66000
blob photos/north/IMG_0104.jpg 43000
blob photos/south/IMG_0201.jpg 158000
blob photos/south/IMG_0202.jpg 37000
blob 'photos/south/leaf rust.png' 230000
blob photos/drone/ortho.tif 1600000
blob photos/drone/preview.png 18000
blob photos/Thumbs.db 3000
put photos/notes.txt 'IMG_0101 north gate' 'IMG_0102 lodging in P02' 'IMG_0201 aphids on teh flag leaf'

put reports/summary.md '# Season summary' '' 'The wheat did well in teh south field.' \
  'We did not recieve the lab results untill June.' '' '## Methods' \
  'Soil moisure was read every hour.' 'Each plot got the the same fertilizer.' \
  'TODO add the rain table' '' '## Results' 'Barley yeild was lower than in 2023.' \
  'Oats in teh river field were flooded.' 'TODO check P07'
put reports/drafts/methods.md '# Methods' 'Samples were kept in seperate bags.' \
  'The moisure probes were calibarted in April.' 'DRAFT do not share'
put reports/drafts/abstract.txt 'We compare four cereals on three feilds.' 'Flooding occured once, in May.' 'Wheat gave the best yeild.'
put reports/drafts/methods.md.bak '# Methods' 'Samples were kept in bags.'
blob reports/final/report_2023.pdf 96000
blob 'reports/final/grant letter.docx' 14000

put scripts/sync.sh '#!/bin/sh' '# copy the probe files' 'cp measurements/raw/*.dat backup/'
put scripts/clean.sh '#!/bin/sh' '# TODO ask first' 'echo cleaning'
put scripts/setup.sh '#!/bin/sh' 'mkdir -p outbox'
put scripts/plot.py 'import csv' 'import sys' '' 'def load(path):' '    return list(csv.reader(open(path)))' '' 'print(load("measurements/yield.csv"))'
put scripts/anova.R '# yield by crop' 'd <- read.csv("measurements/yield.csv")' 'summary(aov(yield_kg ~ crop, d))'
blob scripts/__pycache__/plot.pyc 900

put settings/logger.conf '# logger settings' 'interval=60' 'units=metric' 'debug=true' '' '# upload' 'port=8080' 'retries=3'
put settings/camera.ini '[camera]' 'iso=200' 'format=jpg' '[gps]' 'enabled=no'
put settings/private.conf 'gate=blue' 'locker=14'
put settings/station.json '{"name":"Mill Farm","location":{"lat":52.21,"lon":5.97,"altitude":34},"upload":{"enabled":false,"every_min":15},"fields":["north","south","river"]}'
put settings/sensors.json '[' \
  '{"id":"A1","type":"moisture","field":"north","battery":82,"active":true},' \
  '{"id":"B2","type":"moisture","field":"south","battery":20,"active":true},' \
  '{"id":"C3","type":"temperature","field":"river","battery":7,"active":false},' \
  '{"id":"D4","type":"rain","field":"north","battery":50,"active":true},' \
  '{"id":"E5","type":"wind","field":"south","battery":96,"active":false}' ']'

put logs/logger.log '2024-06-01 06:00:02 INFO A1 started' '2024-06-01 06:10:11 INFO B2 started' \
  '2024-06-01 07:00:40 ERROR B2 timeout' '2024-06-01 09:15:00 WARN C3 battery low' \
  '2024-06-02 06:00:05 INFO A1 reading ok' '2024-06-02 08:20:31 ERROR C3 no signal' \
  '2024-06-02 09:00:12 ERROR B2 timeout' '2024-06-03 06:00:03 INFO D4 reading ok' \
  '2024-06-03 11:45:09 WARN B2 battery low' '2024-06-03 12:00:00 INFO A1 reading ok'
put logs/upload.log 'sent probe_a.dat' 'failed probe_b.dat' 'sent probe_b.dat' 'failed spectra.bin' 'failed spectra.bin' 'sent probe_c.dat'
put logs/pump.log '05:00 pump on' '05:40 pump off' '18:00 pump on' '18:05 ERROR pressure drop' '18:06 pump off'
: > logs/drone.log
put logs/old/april.log '2024-04-10 INFO installed' '2024-04-22 ERROR cable cut'
put logs/old/march.log '2024-03-02 INFO bench test' '2024-03-09 WARN clock drift'
gzip -n logs/old/march.log

blob downloads/probe_manual.pdf 140000
cp downloads/probe_manual.pdf 'downloads/probe_manual (1).pdf'
blob downloads/satellite.zip.part 52000
put downloads/prices.csv item,supplier,price,qty seed,agrico,120,8 urea,fertil,45,20 stakes,woodco,2,300 bags,agrico,1,500 probe,sensa,260,4
put downloads/notes.txt 'prices are without tax' 'manual is for the 2022 model'

put notes.txt 'Monday: checked the north feild' '' 'Tuesday: rain, no sampling' 'Wendesday: aphids in P04  ' '' 'Thursday: fixed the pump' 'Friday: sent samples to the labratory'
put todo.txt 'order seed' 'DONE fix pump' 'call the lab' 'change battery C3' 'order seed' 'DONE wash sieves' 'calibrate teh scale'
put README.md '# Mill Farm trial' '' 'Measurments are in measurements/.' 'Contact: amara@example.com' 'Season 2023'
put notes/species.txt poppy thistle chickweed Nettle poppy dock '' thistle cleavers poppy
put notes/visited.txt P07 P01 P04 P10 P02
put notes/planned.txt P01 P02 P03 P04 P05 P07 P10
put 'notes/field diary.txt' 'May 2 heavy rain, river plots under water' 'May 9 saw a hare in the barely' 'May 20 rust on wheat, told mei@example.org' 'June 1 definately too dry'
put .fieldrc 'site=millfarm' 'editor=nano'
blob .cache/tiles.db 7000
blob tmp/export.tmp 1500
: > tmp/lock.tmp

head -n 9 measurements/yield.csv > backup/yield.csv
{ cat measurements/soil.csv; echo S9,P12,10,6.6,37; } > backup/soil.csv
head -n 3 todo.txt > backup/todo.txt
head -n 3 measurements/raw/probe_a.dat > backup/probe_a.dat

pack() { local f=$1; shift; tar --sort=name --mtime='2024-01-15 12:00Z' --owner=0 --group=0 --numeric-owner -cf - "$@" | gzip -n > "$f"; }
mkdir season2023
put season2023/harvest.csv plot,kg P01,390 P04,501
put season2023/readme.txt 'data of the 2023 season'
put season2023/run.log 'export finished'
pack archives/season2023.tar.gz season2023
rm -r season2023
pack archives/snap_01.tar.gz todo.txt
pack archives/snap_02.tar.gz todo.txt notes.txt
pack archives/snap_03.tar.gz notes
pack archives/snap_04.tar.gz settings

ln -s measurements/yield.csv latest.csv
ln -s photos/north current_photos
ln -s old_card/DCIM sdcard

chmod 755 scripts/sync.sh scripts/plot.py
chmod 700 scripts/clean.sh
chmod 600 settings/private.conf
chmod 444 reports/final/report_2023.pdf
chmod 666 downloads/prices.csv
chmod 664 measurements/crew.csv settings/camera.ini

n=100
while IFS= read -r f; do touch -d "$n days ago" "$f"; n=$((n + 1)); done < <(find . -type f | LC_ALL=C sort | head -n 75)
age() { touch -h -d "$1 ago" "$2"; }
age '20 minutes' logs/logger.log
age '4 hours' logs/upload.log
age '9 hours' todo.txt
age '30 hours' measurements/raw/probe_a.dat
age '60 hours' measurements/yield.csv
age '4 days' notes.txt
age '5 days' reports/summary.md
age '9 days' logs/pump.log
age '10 days' backup/soil.csv
age '11 days' photos/south/IMG_0202.jpg
age '12 days' archives/snap_04.tar.gz
age '17 days' measurements/soil.csv
age '18 days' backup/yield.csv
age '19 days' downloads/prices.csv
age '23 days' photos/north/IMG_0104.jpg
age '24 days' backup/todo.txt
age '25 days' measurements/raw/probe_b.dat
age '37 days' archives/snap_03.tar.gz
age '39 days' photos/north/IMG_0102.jpg
age '46 days' logs/drone.log
age '48 days' backup/probe_a.dat
age '50 days' downloads/satellite.zip.part
age '70 days' archives/snap_02.tar.gz
age '75 days' reports/drafts/methods.md
age '220 days' archives/snap_01.tar.gz
age '240 days' logs/old/april.log
age '270 days' logs/old/march.log.gz
age '400 days' reports/final/report_2023.pdf
age '420 days' measurements/old/yield.csv
age '450 days' archives/season2023.tar.gz
age '52 days' latest.csv
age '53 days' current_photos
age '54 days' sdcard
