#!/usr/bin/env bash
# The working folder of someone who runs a harbour's tide gauges and servers.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

put() { local path=$1; shift; printf '%s\n' "$@" > "$path"; }
as() {
  local who=$1 when="$2T09:00:00Z"
  shift 2
  GIT_AUTHOR_NAME=$who GIT_AUTHOR_EMAIL=$who@example.org \
    GIT_AUTHOR_DATE=$when GIT_COMMITTER_DATE=$when git "$@"
}
picture() {
  case $1 in
    *.png) printf '\211PNG\r\n\032\n%s' "$1" ;;
    *) printf '\377\330\377\340\000\020JFIF\000%s' "$1" ;;
  esac > "$1"
  truncate -s "$2" "$1"
  touch -d "$3 days ago" "$1"
}
pack() { tar --sort=name --mtime=2024-03-01 --owner=0 --group=0 "$@"; }

mkdir -p scripts config/gauges docs data/raw logs/old photos/storm backups inbox outbox tmp/cache spool reports
git init -q -b main --template=
git config user.name maren
git config user.email maren@example.org
git remote add origin https://git.example.org/harbor/gauges.git
put .gitignore logs/ photos/ backups/ inbox/ tmp/ reports/ data/raw/
put README.md '# Harbour gauges' '' 'Six tide gauges report to the ingest server.' '' '## Running' 'Run scripts/poll.sh from cron.' '' '## Help' 'Write to ops@example.org or see https://wiki.example.org/tides'
put scripts/poll.sh '#!/bin/bash' 'set -e' '# TODO: retry on timeout' 'curl -s http://ingest.example.org:8080/poll'
put scripts/backup.sh '#!/bin/bash' 'set -e' 'rsync -a data/ vault.example.org:/srv/tides/'
put scripts/rotate.sh '#!/bin/sh' '# FIXME: keeps too many logs' 'gzip logs/old/*.log'
put scripts/alert.sh '#!/bin/bash' 'echo "surge warning" | mail duty@example.org'
put scripts/despike.py 'import csv' 'import sys' '' 'def load(path: str) -> list[list[str]]:' '    return list(csv.reader(open(path)))' '' 'def main() -> None:' '    # TODO: median filter' '    print(load(sys.argv[1]))'
put scripts/predict.py 'import math' '' 'def height(hour: float) -> float:' '    return 2.1 * math.cos(hour / 1.977)'
chmod 755 scripts/poll.sh scripts/backup.sh scripts/predict.py
as maren 2024-01-08 add .
as maren 2024-01-08 commit -qm 'Add polling scripts'
git tag v1.0
put config/server.conf '# ingest server' 'host=ingest.example.org' 'port=8080' '' '# limits' 'timeout=30' 'retries=3' 'debug=true' '' 'admin_port=18080' 'loglevel=info'
put config/staging.conf '# ingest server' 'host=staging.example.org' 'port=8080' '' '# limits' 'timeout=60' 'retries=3' 'debug=true'
put config/gauges/pier.ini '[gauge]' 'sensor=radar' 'interval=60' 'enabled=yes' 'offset=0.12'
put config/gauges/lock.ini '[gauge]' 'sensor=pressure' 'interval=600' 'enabled=yes'
put config/gauges/ferry.ini '[gauge]' 'sensor=radar' 'interval=60' 'enabled=no' 'offset=-0.04'
put config/gauges/marina.ini '[gauge]' 'sensor=float' 'interval=300' 'enabled=yes'
put config/hosts.txt '192.0.2.10 ingest' '192.0.2.2 db' '192.0.2.100 web' '192.0.2.31 vault' '192.0.2.9 relay'
put config/crontab.txt '# harbour jobs' '*/5 * * * * scripts/poll.sh' '0 2 * * * scripts/backup.sh' '#0 3 * * 0 scripts/rotate.sh'
put config/alerts.json '{"enabled":true,"thresholds":{"warning":4.2,"danger":4.8},"recipients":["duty@example.org","pilot@example.com","ops@example.org"],"smtp":{"host":"mail.example.org","port":587},"legacy":"pager"}'
git add .
as tomas 2024-01-22 commit -qm 'Add server and gauge configs'
git branch old-modem
put data/stations.csv id,name,zone,sensor,depth,installed G1,pier,north,radar,8.5,2015 G2,lock,inner,pressure,4.2,2009 G3,ferry,south,radar,11.0,2021 G4,marina,inner,float,3.1,1998 G5,breakwater,north,radar,14.6,2018 G6,dock,south,pressure,9.4,2012
put data/tides.csv date,station,level,temp,flag 2024-03-01,pier,3.42,7.1,ok 2024-03-01,lock,2.95,7.8,ok 2024-03-01,ferry,4.00,6.9,suspect 2024-03-02,pier,4.61,7.3,ok 2024-03-02,lock,-0.35,,ok 2024-03-02,marina,1.20,8.4,ok 2024-03-03,pier,10.75,7.0,bad 2024-03-03,ferry,4.28,6.5,ok 2024-03-03,lock,0.48,10.2,suspect 2024-03-04,pier,-0.12,7.6,ok 2024-03-04,marina,2.66,,bad 2024-03-04,ferry,3.87,6.7,ok 2024-03-05,pier,3.05,7.9,ok 2024-03-05,lock,2.10,8.1,ok
printf '%s\t%s\t%s\t%s\t%s\n' vessel type draft berth fee Petrel ferry 4.5 B1 320 Skua tug 3.2 B4 85 'North Star' cargo 10.4 B2 1450 Tern pilot 1.8 B4 40 Fulmar cargo 8.9 B3 990 Gannet tanker 12.1 B2 2100 Puffin ferry 4.1 B1 300 > data/vessels.tsv
put data/repairs.csv 'date;station;tech;cost' '2024-01-11;pier;tomas;240' '2024-02-02;lock;ines;1150' '2024-02-19;pier;ines;75' '2024-03-06;ferry;maren;530'
put data/surge.txt 12 -4 105 37 9 0 58 -15 37 21
put data/gauges.json '[{"id":"G1","name":"pier","online":true,"battery":88,"firmware":"2.4","location":{"lat":54.31,"lon":10.13},"tags":["solar","primary"]},' '{"id":"G2","name":"lock","online":true,"battery":19,"firmware":"2.1","location":{"lat":54.36,"lon":10.14},"tags":["mains"],"note":"silted"},' '{"id":"G3","name":"ferry","online":false,"battery":7,"firmware":"2.4","location":{"lat":54.29,"lon":10.17},"tags":["solar"]},' '{"id":"G4","name":"marina","online":true,"battery":50,"firmware":"1.9","location":{"lat":54.34,"lon":10.15},"tags":[]},' '{"id":"G5","name":"breakwater","online":false,"battery":96,"firmware":"2.4","location":{"lat":54.42,"lon":10.21},"tags":["solar","remote"],"note":"storm damage"}]'
put data/events.jsonl '{"id":1,"type":"surge","station":"pier","minutes":45}' '{"id":2,"type":"outage","station":"ferry","minutes":180}' '{"id":3,"type":"reboot","station":"lock","minutes":3}' '{"id":4,"type":"outage","station":"pier","minutes":22}' '{"id":5,"type":"outage","station":"ferry","minutes":64}'
git add .
as ines 2024-02-10 commit -qm 'Import station tables'
as maren 2024-02-11 tag -a v1.1 -m 'Winter release'
put docs/runbook.md '# Runbook' '' '## Daily' 'Check the tide board.' 'Compare each gauge with the staff gauge.' '' '## Storm' 'Call the harbour master.' 'Raise the polling rate.' 'Close the lock gates.' '' '## Recovery' 'Restart the modem.' 'TODO: describe the tidewatch service' 'Mail pilot@example.com when done.'
put docs/todo.txt 'order desiccant' 'DONE paint staff' 'level the pier benchmark' 'renew certificate' 'DONE swap modem' 'clean stilling well'
put docs/crew.txt tomas ines maren piet ines olu tomas ines
put docs/oncall.txt ines maren sanne
put docs/checked.txt ferry lock pier
put docs/all.txt breakwater dock ferry lock marina pier
git add .
as maren 2024-02-25 commit -qm 'Write the runbook'
git switch -qc radar-upgrade
put config/gauges/dock.ini '[gauge]' 'sensor=radar' 'interval=30'
git add .
as ines 2024-03-01 commit -qm 'Add dock radar'
git switch -q main
sed -i 's/retries=3/retries=5/' config/server.conf
as tomas 2024-03-04 commit -qam 'Fix dropped polls'
echo 'echo finished' >> scripts/backup.sh
as maren 2024-03-09 commit -qam 'Fix silent backup'
git tag v1.2
echo 'echo sent' >> scripts/alert.sh
as maren 2024-03-10 stash push -qm 'louder alerts'
echo 'test the foghorn' >> docs/todo.txt
echo '192.0.2.44 camera' >> config/hosts.txt
git add config/hosts.txt
put handover.txt 'Ferry gauge is offline.  ' '' '' 'The lock sensor needs a new battery. ' 'Divers come on Friday.'

age=1
for station in pier lock ferry; do
  for day in 01 02 03; do
    put "data/raw/${station}_03$day.csv" time,level "00:00,1.$age" "06:00,3.$age" "12:00,0.$age"
    touch -d "$age days ago 6 hours ago" "data/raw/${station}_03$day.csv"
    age=$((age + 4))
  done
done
echo '18:00,-999' >> data/raw/lock_0302.csv
put logs/ingest.log '2024-03-01 00:05:00 INFO pier poll ok' '2024-03-01 06:10:12 WARN lock battery low' '2024-03-01 09:15:40 ERROR ferry timeout after 30s' '2024-03-01 09:16:10 INFO ferry reconnected' '2024-03-02 01:00:03 DEBUG pier buffer flushed' '2024-03-02 03:20:00 ERROR lock checksum mismatch' '2024-03-02 03:21:09 INFO lock recovered from error' '2024-03-02 14:45:31 WARN pier surge detected' '2024-03-02 15:00:00 INFO marina poll ok' '2024-03-03 02:02:02 ERROR ferry timeout after 60s' '2024-03-03 02:30:18 DEBUG ferry modem reset' '2024-03-03 08:00:00 INFO pier poll ok' '2024-03-03 11:11:45 ERROR pier spike rejected' '2024-03-03 23:55:00 INFO lock poll ok'
printf '%s - - [03/Mar/2024:%s:00 +0000] "%s %s HTTP/1.1" %s %s\n' 192.0.2.1 08:01 GET /tides 200 512 192.0.2.15 08:07 GET /status 200 404 198.51.100.7 08:30 POST /login 401 64 192.0.2.1 09:02 GET /map 404 120 192.0.2.1 09:15 GET /tides 200 530 203.0.113.9 10:20 POST /upload 500 88 198.51.100.7 10:21 GET /tides 200 2048 192.0.2.1 11:40 GET /status 200 97 198.51.100.7 12:00 GET /old 404 120 192.0.2.15 12:05 GET /tides 304 0 > logs/access.log
put logs/auth.log 'Mar 3 07:00:01 ingest sshd: Accepted publickey for maren from 192.0.2.15' 'Mar 3 07:12:44 ingest sshd: Failed password for root from 203.0.113.9' 'Mar 3 07:12:50 ingest sshd: Failed password for admin from 203.0.113.9' 'Mar 3 09:30:10 ingest sshd: Accepted publickey for tomas from 192.0.2.1' 'Mar 3 10:02:31 ingest sshd: Failed password for ines from 198.51.100.7'
: > logs/modem.log
put logs/old/jan.log '2024-01-09 04:00:00 ERROR pier ice on sensor' '2024-01-10 04:00:00 INFO pier poll ok'
put logs/old/feb.log '2024-02-14 12:00:00 WARN marina float stuck' '2024-02-15 12:00:00 INFO marina poll ok'
printf '%s\n' '2023-12-21 22:00:00 ERROR lock flooded' '2023-12-22 06:00:00 INFO lock dry' '2023-12-30 10:00:00 ERROR pier power lost' | gzip -n > logs/old/dec.log.gz
touch -d '70 days ago' logs/old/jan.log
touch -d '40 days ago' logs/old/feb.log
touch -d '100 days ago' logs/old/dec.log.gz
touch -d '3 days ago 6 hours ago' logs/auth.log
picture photos/pier.jpg 300K 12
picture photos/lock.jpg 80K 400
picture 'photos/staff gauge.jpg' 150K 20
picture photos/chart.png 20K 2
picture photos/storm/wave.JPG 1500K 50
picture photos/storm/quay.jpg 2300K 51
picture photos/storm/radar.png 45K 52
put inbox/logger.dat $'pier 3.1\r' $'lock 2.2\r' $'ferry 4.0\r'
put 'inbox/survey notes.txt' 'Benchmark settled by 2 mm.'
put inbox/NOTICE.TXT 'Dredging starts in April.'
cp data/stations.csv inbox/stations_copy.csv
put tmp/upload.tmp partial
put tmp/cache/tiles.tmp tiles
put tmp/keep.txt 'do not remove'
put tmp/poll.pid 4121
: > tmp/poll.lock
touch -d '15 days ago' tmp/cache/tiles.tmp
put config/server.conf.bak 'port=8000'
put docs/runbook.md.bak '# Runbook'
put .env 'STATION=pier' 'REGION=baltic'
chmod 666 tmp/upload.tmp
put reports/jan.txt 'January report' 'Highest tide 4.4 m'
put reports/feb.txt 'February report' 'Highest tide 4.9 m' 'One surge'
put reports/draft.txt 'March report'
ln -s logs/ingest.log current.log
ln -s ../data/gone.csv inbox/latest.csv
pack -czf backups/config.tar.gz config
pack -cf backups/raw.tar -C data raw
put survey.csv point,height A,2.31 B,2.28
put method.txt 'Levelled from the church benchmark.'
put site.png sketch
zip -qm backups/survey.zip survey.csv method.txt site.png
put tides2023.csv date,level 2023-06-01,3.3 2023-12-21,5.2
pack -cJf backups/2023.tar.xz tides2023.csv
rm tides2023.csv
printf '%s\n' 'CREATE TABLE tides (level real);' 'INSERT INTO tides VALUES (3.3);' | xz > backups/db.sql.xz
truncate -s 3M backups/logger.img
touch -d '200 days ago' backups/2023.tar.xz
touch -d '35 days ago' backups/logger.img
