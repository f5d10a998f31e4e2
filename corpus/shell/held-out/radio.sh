#!/usr/bin/env bash
# Builds a community radio station's shared folder in the current directory.
set -euo pipefail
umask 022

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }
blob() { printf 'audio %s\n' "$1" > "$1"; truncate -s "$2" "$1"; }
as() {
  export GIT_AUTHOR_NAME=$1 GIT_AUTHOR_EMAIL=$1@example.com GIT_AUTHOR_DATE="$2T10:00:00Z"
  export GIT_COMMITTER_NAME=$1 GIT_COMMITTER_EMAIL=$1@example.com GIT_COMMITTER_DATE="$2T10:00:00Z"
}
save() { git add -A; git commit -q -m "$1"; }

git init -q -b main
git config user.name noor
git config user.email noor@example.com
git config commit.gpgsign false
mkdir -p shows/{breakfast,jazz,folk} playlists audio/{episodes,jingles,raw} schedules \
  listeners logs scripts config docs artwork archive inbox outbox

put .gitignore 'audio/' 'logs/' 'archive/' '*.tmp' '*.bak'
put .stationrc 'STATION=Estuary FM' 'FREQUENCY=96.4' 'STUDIO=A'
put README.md '# Estuary FM' '' 'Shared folder of the station, on air at 96.4 FM.' '' '## Shows' \
  'Notes go in shows, one folder for each.' '' '## Playlists' 'Save playlists as m3u.' '' '## Help' \
  'Write to studio@example.com.'
put docs/handbook.txt 'VOLUNTEER HANDBOOK' '' 'Arrive twenty minutes before your programme.' \
  'Sign the book at the door.' 'No drinks near the desk.  ' '' 'ON AIR' 'Say Estuary FM at the top of each hour.' \
  'Keep the microphone closed during music.' 'Log every track that your programme plays, with its artist and its length, before you leave the studio.' \
  '' 'EMERGENCY' 'If the transmitter fails, ring the engineer on 555-0142.' \
  'If the fire alarm sounds, start the backup playlist and leave.' 'The key holder is on 555-0177. ' '' 'CLOSING' \
  'Switch off the Microphone lamps.' 'Lock both doors.'
put docs/volunteers.txt noor teo wren ilse bram teo kofi '' sana wren juno teo
put docs/trained.txt bram ilse noor otto wren
put docs/todo.txt 'TODO renew the music licence' 'DONE fix the studio clock' 'TODO order pop shields' \
  'TODO call the mast owner' 'DONE paint studio B' 'TODO train juno on the desk'
put 'docs/Board Minutes.txt' 'Board meeting, 2025-02-11' 'Present: noor, teo, wren' '' \
  'The budget for the transmitter was agreed.' 'The pledge drive starts on 2025-04-07.' 'Next meeting: 2025-05-13'
printf 'Thanks to Harbour Bakery.\r\nThanks to Tidal Cycles.\r\nThanks to The Reading Room.\r\n' > docs/sponsors.txt
printf 'Caf\xe9 concert on Friday\nEntr\xe9e libre\n' > docs/press_latin1.txt
put config/stream.conf '# stream settings' 'host=localhost' 'port=8000' 'mount=/live' '' '# quality' 'bitrate=128' \
  'format=mp3' 'max_listeners=250'
put config/station.json '{"name":"Estuary FM","frequency":96.4,"stream":{"mount":"/live","bitrate":128,"formats":["mp3","ogg"]},"transmitter":{"site":"Gull Hill","watts":50},"contact":{"email":"studio@example.com","phone":"555-0100"}}'
put schedules/week.csv day,start,show,host,minutes,studio Mon,07:00,Breakfast,noor,120,A Mon,20:00,Jazz,teo,90,B \
  Tue,07:00,Breakfast,noor,120,A Tue,18:00,Folk,wren,60,B Wed,12:00,Gardening,ilse,30,A Wed,21:00,Dub,kofi,150,B \
  Thu,07:00,Breakfast,bram,120,A Fri,17:00,Sport,sana,45,A Fri,22:00,Jazz,teo,100,B Sat,10:00,Kids,wren,55,A
put schedules/old_slots.txt 'Sun 09:00 Hymns' 'Sun 15:00 Brass'
as noor 2025-01-06; save 'Start the shared folder'
git tag v1.0

put shows/breakfast/2025-03-03.md '# Breakfast, 3 March' 'Host: noor' 'Guest: the harbour master' '' '- weather and tides' '- ferry timetable' 'TODO add photo'
put shows/breakfast/2025-03-04.md '# Breakfast, 4 March' 'Host: noor' '' '- weather' '- school choir' '- sponsor message'
put shows/breakfast/2025-03-06.md '# Breakfast, 6 March' 'Host: bram' 'Guest: a beekeeper' '' '- Weather' '- roadworks' '- pledge drive' 'See https://example.com/bees'
put shows/jazz/ep41.md '# Jazz 41' 'Host: teo' '' 'An hour of piano trios, all on vinyl.' 'Links: https://example.org/trios'
put shows/jazz/ep42.md '# Jazz 42' 'Host: teo' 'Guest: a local drummer' '' 'Live session in studio B.' 'TODO clear the rights' 'Recorded for Estuary FM.' '- first set' '- interview' '- second set'
put shows/folk/ep07.md '# Folk 7' 'Host: wren' '' 'Sea songs and a sponsor message.'
put shows/folk/ep08_draft.md '# Folk 8' 'DRAFT' 'TODO find a guest'
put shows/template.md '# SHOW' 'Host: NAME' '' '- item'
put playlists/breakfast.m3u '#EXTM3U' 'music/Low Tide.mp3' 'music/Paper Boats.mp3' 'music/First Light.ogg' 'music/Low Tide.mp3' 'music/Kettle On.mp3'
put playlists/jazz.m3u '#EXTM3U' '# late set' 'music/Blue Quay.flac' 'music/Night Ferry.mp3' 'music/Paper Boats.mp3' 'music/Slow Lock.flac'
put playlists/folk.m3u '#EXTM3U' 'music/Salt Road.mp3' 'music/Low Tide.mp3' 'music/Net Menders.ogg'
cp playlists/folk.m3u playlists/backup.m3u
put playlists/tracks.json '[' \
  '{"title":"Low Tide","artist":"The Waders","genre":"folk","seconds":214,"year":2019,"local":true},' \
  '{"title":"Blue Quay","artist":"Dock Trio","genre":"jazz","seconds":402,"year":1998,"local":false},' \
  '{"title":"Paper Boats","artist":"Minnow","genre":"pop","seconds":187,"year":2023,"local":true},' \
  '{"title":"Night Ferry","artist":"Dock Trio","genre":"jazz","seconds":355,"year":2001,"local":false},' \
  '{"title":"Salt Road","artist":"The Waders","genre":"folk","seconds":263,"year":2021,"local":true},' \
  '{"title":"Kettle On","artist":"Sunday Club","genre":"pop","seconds":149,"year":2015,"local":false},' \
  '{"title":"Slow Lock","artist":"Canal Five","genre":"jazz","seconds":318,"year":1987,"local":true}' ']'
as teo 2025-02-03; save 'Add show notes and playlists'

put listeners/members.csv id,name,town,tier,joined,email 1,Ada,Saltby,gold,2021,ada@example.com '2,Bo,Marsh End,basic,2023,bo@example.org' \
  3,Cleo,Saltby,silver,2022,cleo@example.com 4,Dov,Quayside,basic,2024, 5,Eli,Saltby,basic,2020,eli@example.net \
  6,Fay,Quayside,gold,2024,fay@example.com '7,Gus,Marsh End,silver,2019,' 8,Hal,Upton,basic,2025,hal@example.org
put listeners/pledges.csv id,date,amount,method,paid 1,2025-01-09,120,card,yes 2,2025-01-21,15,cash,yes 3,2025-02-02,60,card,no \
  4,2025-02-14,10,cash,yes 5,2025-02-27,25,transfer,no 6,2025-03-01,200,transfer,yes 8,2025-03-05,35,card,yes
printf '%s\t%s\t%s\t%s\n' show listeners peak rating Breakfast 1840 231 4.2 Jazz 620 88 4.8 Folk 455 61 4.5 \
  Gardening 910 140 3.9 Dub 275 49 4.1 Sport 1130 205 3.4 Kids 380 72 4.6 > listeners/audience.tsv
put listeners/requests.txt 'Low Tide' 'Night Ferry' 'Low Tide' 'Paper Boats' '' 'Salt Road' 'Low Tide' 'Night Ferry' 'Kettle On' \
  'Paper Boats' '' 'Night Ferry' 'Low Tide'
as wren 2025-02-20; save 'Add listener tables'
git branch pledge-drive

put scripts/start_stream.sh '#!/bin/bash' '# start the encoder' 'echo "stream up on port 8000"'
put scripts/rotate_logs.sh '#!/bin/bash' '# TODO keep only a month' 'echo "rotating logs"'
put scripts/normalize.sh '#!/bin/sh' 'echo "levelling audio"'
put scripts/now_playing.py '#!/usr/bin/env python3' 'import json' 'import sys' '' 'json.dump({"title": "Low Tide"}, sys.stdout)'
chmod 755 scripts/start_stream.sh scripts/rotate_logs.sh
blob artwork/logo.png 18000; blob artwork/banner.jpg 64000; blob artwork/STUDIO.JPG 91000
as teo 2025-03-01; save 'Add scripts and artwork'
git tag -a v1.1 -m 'Spring schedule'

git checkout -q -b summer-schedule
put schedules/summer.csv day,start,show Sat,14:00,Regatta
as wren 2025-03-04; save 'Draft the summer schedule'
git checkout -q main
echo 'Sun,11:00,Classical,ilse,75,B' >> schedules/week.csv
as noor 2025-03-07; save 'Fix the Sunday gap in the schedule'
echo 'Leave the heating on low.' >> docs/handbook.txt
as teo 2025-03-10; save 'Update the handbook'

echo 'Now also on DAB.' >> README.md
git stash push -q -m 'dab announcement'
echo 'music/Harbour Reel.mp3' >> playlists/jazz.m3u
git add playlists/jazz.m3u
echo 'TODO book the hall' >> docs/todo.txt
put 'inbox/voice memo.txt' 'A listener found a grey cat near the pier.'
put inbox/event.txt 'Jumble sale on Saturday, write to hall@example.org'
: > inbox/untitled.txt
: > shows/jazz/ep43.md
put inbox/upload.tmp partial
put schedules/export.tmp partial export
put schedules/week.csv.bak day,start,show,host,minutes,studio Mon,07:00,Breakfast,noor,120,A
sed 's/bitrate=128/bitrate=96/' config/stream.conf > config/stream.conf.bak

blob audio/raw/mayor_interview.wav 1300000; blob 'audio/raw/harbour ambience.wav' 560000; blob audio/raw/choir.flac 330000
: > audio/raw/failed_take.wav
blob audio/episodes/jazz_41.mp3 420000; blob audio/episodes/jazz_42.mp3 380000; blob audio/episodes/folk_07.mp3 240000
blob audio/episodes/breakfast_0303.mp3 160000
blob audio/jingles/ident.mp3 22000; blob audio/jingles/news.wav 41000; blob audio/jingles/weather.ogg 12000
put logs/stream.log '2025-03-08 06:58:01 INFO encoder started' '2025-03-08 07:00:00 INFO source connected studio A' \
  '2025-03-08 09:14:22 WARN buffer low' '2025-03-08 09:14:40 ERROR source dropped' '2025-03-08 09:15:02 INFO source connected studio A' \
  '2025-03-09 02:10:11 WARN silence detected 12s' '2025-03-09 02:11:00 ERROR dead air' '2025-03-09 02:11:05 INFO backup playlist started' \
  '2025-03-09 11:00:00 INFO source connected studio B' '2025-03-10 07:31:09 WARN buffer low' '2025-03-10 20:45:51 ERROR source dropped' \
  '2025-03-10 20:46:30 INFO source connected studio B' '2025-03-10 23:59:00 INFO daily report sent'
put logs/access.log '192.0.2.10 GET /live 200 48000' '192.0.2.11 GET /live 200 91000' '192.0.2.10 GET /podcast/jazz_41.mp3 200 420000' \
  '198.51.100.7 GET /podcast/jazz_40.mp3 404 0' '192.0.2.10 GET /live 503 0' '203.0.113.5 GET /schedule 200 2100' \
  '192.0.2.11 GET /live 200 15000' '198.51.100.7 GET /schedule 200 2100' '192.0.2.10 GET /favicon.ico 404 0' \
  '192.0.2.11 GET /live 200 77000' '192.0.2.10 GET /schedule 200 2100'
put logs/transmitter.log '2025-03-08 power 50 temp 38' '2025-03-09 power 49 temp 44' '2025-03-09 ERROR fan stalled' '2025-03-10 power 50 temp 37'
: > logs/silence.log
printf '%s\n' '2025-01-04 03:00:00 ERROR power cut' '2025-01-04 03:40:00 INFO encoder started' '2025-01-19 12:00:00 WARN buffer low' | gzip -n > logs/january.log.gz
tar --sort=name --mtime='2025-01-01' --owner=0 --group=0 -czf archive/notes_2024.tar.gz shows/folk shows/template.md
ln -s playlists/breakfast.m3u on_air.m3u
ln -s episodes/jazz_40.mp3 audio/latest.mp3
chmod 600 listeners/members.csv; chmod 666 inbox/event.txt; chmod 444 docs/sponsors.txt

ages=(2 3 4 5 {10..12} {17..25} {35..54} {66..82} {100..160})
i=0
while IFS= read -r file; do
  touch -d "${ages[i]} days ago" "$file"; i=$((i + 1))
done < <(find . -path ./.git -prune -o -type f -print | LC_ALL=C sort -t/ -k3)
touch -d '3 hours ago' logs/stream.log
touch -d '9 hours ago' docs/todo.txt
touch -d '420 days ago' archive/notes_2024.tar.gz
touch -d '230 days ago' audio/raw/choir.flac
