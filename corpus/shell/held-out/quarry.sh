#!/usr/bin/env bash
# A geologist's quarry survey folder: notes, sample tables, settings, scripts, logs, photos and a git history.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
put() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
save() { git add -A; GIT_AUTHOR_DATE="$1T10:00:00Z" GIT_COMMITTER_DATE="$1T10:00:00Z" git commit -q --author="$2 <$2@example.org>" -m "$3"; }
mkdir -p notes/old data/raw config scripts logs photos/north photos/south reports archives scratch/empty outbox backup
git init -q -b main
git config user.name ines
git config user.email ines@example.org
put .gitignore logs/ photos/ archives/ scratch/ backup/ outbox/
put README.md '# Quarry survey' 'Mapping of the north and south faces.' '## Data' 'Tables are in data.' '## Contact' 'ines@example.org or lab@example.com'
put todo.txt 'DONE order sample bags' 'TODO calibrate compass' 'TODO send cores to lab' 'DONE book truck' 'TODO label trays'
put minerals.txt quartz calcite pyrite quartz mica feldspar calcite quartz olivine
put notes/day1.txt 'Day 1 north face' 'Weather: dry' '' 'Granite with quartz veins' 'Took S01 from granite' 'TODO measure dip' 'Small fault near the ramp'
put notes/day2.txt 'Day 2 south face' 'Weather: rain' '' 'shale over limestone' 'shale is oily, oil smell' 'faulting in shale and more shale' 'main fault dips east'
put notes/day3.txt 'Day 3 east pit' 'Weather: dry' 'basalt dyke   ' 'pyrite in basalt  ' 'TODO photograph dyke'
put 'notes/site visit.md' '# Visit' 'Met omar at the gate' 'Hard hats required'
put notes/old/recon.txt 'First look' 'granite and shale seen' 'possible fault'
save 2024-03-01 ines 'Start field notes'
put data/samples.csv id,site,rock,depth_m,mass_g S01,north,granite,12,450 S02,south,shale,5,120 S03,east,basalt,30,980 S04,north,shale,8,210 S05,south,limestone,20,1050 S06,north,granite,105,640 S07,east,basalt,45,500 S08,south,shale,3,95
printf '%s\t%s\t%s\t%s\n' id sio2 fe status S01 72.1 2.4 ok S02 58.3 6.1 ok S03 49.5 11.8 failed S05 4.2 0.6 ok S06 70.4 3.0 pending > data/assays.tsv
put data/boreholes.csv hole,length_m,driller BH1,60,omar BH2,125,yuki BH10,90,omar BH3,45,
put data/depths.txt 12 5 105 30 8 45
put data/sent.txt S01 S02 S03 S05 S06
put data/returned.txt S01 S03 S09
put data/raw/xrf_a.csv 'id;ppm' 'S01;34' 'S02;NA'
put data/raw/xrf_b.csv 'id;ppm' 'S03;88' 'S05;12'
printf 'point,elev\r\nP1,310\r\nP2,295\r\n' > data/raw/gps.csv
save 2024-03-08 omar 'Add sample tables'
put config/settings.json '{"project":"quarry","units":"m","debug":true,"max_depth":150,"map":{"scale":5000,"datum":"WGS84"},"layers":["faults","bedding","dykes"]}'
put config/sites.json '[{"name":"north","elev":310,"active":true},{"name":"south","elev":295,"active":false},{"name":"east","elev":342,"active":true}]'
put config/drill.conf '# drill rig' 'speed=300' 'max_speed=300' '#coolant=on' 'bit=diamond'
put scripts/plot.py 'import csv' '# TODO add legend' 'print("plot")'
put scripts/convert.py 'import sys' 'print(sys.argv)'
put scripts/sync.sh '#!/bin/sh' 'echo sync'
put scripts/count.sh '#!/bin/sh' 'wc -l data/samples.csv'
chmod +x scripts/count.sh
save 2024-03-15 yuki 'Add scripts and settings'
git tag v1.0
git branch cleanup
git checkout -q -b mapping
put notes/map.txt 'Grid of 50 m'
save 2024-03-20 omar 'Plan map grid'
git checkout -q main
put reports/draft.md '# DRAFT report' 'DRAFT: the granite is sound.' 'Reserve: 2023 estimate'
put reports/final.md '# Report' 'The granite is sound.' 'Reserve: 2024 estimate'
put reports/summary.txt 'Three sites' 'Eight samples'
save 2024-04-02 ines 'Write reports'
echo 'Try a deeper hole' >> notes/day3.txt
GIT_AUTHOR_DATE=2024-04-03T10:00:00Z GIT_COMMITTER_DATE=2024-04-03T10:00:00Z git stash push -q -m 'deeper hole'
echo 'TODO renew permit' >> todo.txt
echo 'print("done")' >> scripts/plot.py
echo 'Four boreholes' >> reports/summary.txt
git add reports/summary.txt
put notes/day4.txt 'Day 4 north face' 'Weather: fog' 'No samples taken'
put logs/drill.log '2024-03-01 08:00 INFO rig started' '2024-03-01 09:10 WARN low water' '2024-03-01 10:30 ERROR bit jammed BH1' '2024-03-02 08:05 DEBUG rpm 300' '2024-03-02 11:00 INFO core lifted' '2024-03-03 09:00 ERROR pump failure BH2' '2024-03-03 12:00 INFO rig stopped'
put logs/lab.log '2024-03-05 09:00 INFO batch received' '2024-03-05 10:00 ERROR lamp cold' '2024-03-06 10:00 DEBUG retry'
put logs/gps.log '2024-02-01 07:00 INFO fix found'
put logs/drill.log.1 '2024-01-10 08:00 INFO test run'
: > logs/pump.log
for p in north/face1.jpg:300K:40 north/face2.jpg:80K:3 north/vein.JPG:150K:20 south/bench.jpg:600K:12 south/fold.png:40K:50 panorama.tif:1500K:90 truck.jpg:20K:1; do
  IFS=: read -r f s d <<< "$p"
  truncate -s "$s" "photos/$f"
  touch -d "$d days ago" "photos/$f"
done
put scratch/a.tmp a; put scratch/keep.tmp keep; put scratch/calc.txt 2.65; put scratch/notes.bak old; put scratch/.lock 1
: > scratch/blank.tmp
put data/raw/import.tmp partial
put backup/day1.txt 'Earlier copy'
put backup/samples.csv id,site,rock,depth_m,mass_g S01,north,granite,12,450
touch -d '60 days ago' logs/gps.log logs/drill.log.1 scratch/a.tmp backup/*
mkdir stage
put stage/cores.csv core,len C1,3; put stage/permit.txt 'Permit 77'; put stage/legend.txt 'red is granite'
tar -czf archives/season2023.tar.gz --mtime=2023-10-01 -C stage cores.csv permit.txt
(cd stage && zip -q ../archives/maps.zip legend.txt permit.txt)
rm -r stage
printf 'rain 12\nsun 0\nrain 30\n' | gzip -n > archives/weather.txt.gz
ln -s reports/final.md latest.md
