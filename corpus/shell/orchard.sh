#!/usr/bin/env bash
# A developer's project folder for an orchard-irrigation service, with its git repository.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }
on() { export GIT_AUTHOR_DATE="$1T10:00:00Z" GIT_COMMITTER_DATE="$1T10:00:00Z"; }
commit() { on "$1"; git add -A; git commit -q --author="$2 <$2@example.com>" -m "$3"; }

git init -q -b main --template= .
git config user.name mira
git config user.email mira@example.com
git remote add origin https://git.example.com/farm/orchard.git
mkdir -p src/{api,pump,sensors} web tests config scripts docs data lists db logs/old build/{obj,cache} backups tmp/spool assets

put .gitignore build/ logs/ tmp/ backups/ .env '*.pyc'
put README.md '# Orchard' '' 'Irrigation service for fruit orchards.' '' '## Setup' 'Run scripts/setup.sh first.' 'See https://docs.example.com/orchard for more.' '' '## Usage' 'Each zone has one valve.' 'The pump starts at dawn.' '' '## Support' 'Write to help@example.com'
put VERSION 1.2.0
put Makefile 'all: build' 'build:' $'\tcc -c src/pump/driver.c' 'test:' $'\tpytest tests' 'clean:' $'\trm -rf build'
put requirements.txt flask==3.0.0 requests==2.31.0 pyyaml==6.0.1 pytest==8.1.0 numpy==1.26.4
put src/api/server.py 'import os' 'import json' 'from flask import Flask' '' 'app = Flask(__name__)' '' '# TODO: add auth' 'def start() -> None:' '    print("starting")' '    app.run("localhost", 8080)' '' 'def health() -> str:' '    return json.dumps({"pid": os.getpid()})'
put src/api/schedule.py 'import time' '' 'MAX_FLOW = 40' '' 'def next_run(zone: int) -> float:' '    # FIXME: ignores rain' '    return time.time() + zone * 600' '' 'def open_valve(zone: int) -> int:' '    return min(zone, MAX_FLOW)'
put src/api/models.py 'class Zone:' '    valve_id: int = 0' '' 'class Valve:' '    is_open: bool = False'
: > src/api/__init__.py
commit 2024-01-10 mira 'Start the irrigation service'
git tag v0.1.0
put src/pump/driver.c '#include <stdio.h>' '#include "driver.h"' '/* TODO: check pressure */' 'int pump_start(void) {' $'\treturn MAX_FLOW;' '}'
put src/pump/driver.h '#define MAX_FLOW 40' 'int pump_start(void);'
put src/pump/valve.rs '// todo: debounce the valve' 'pub fn toggle(open: bool) -> bool {' '    !open' '}'
put src/sensors/moisture.go 'package sensors' '' '// TODO: calibrate' 'func Moisture(raw int) int {' $'\treturn raw / 10' '}'
put src/sensors/weather.go 'package sensors' '' 'const Host = "localhost"' 'func Rain() bool { return false }'
put src/legacy.pl 'print "watering";'
commit 2024-02-05 tomas 'Add pump driver and sensors'
put web/app.js 'const api = "http://localhost:8080";' 'console.log("loaded");' '// TODO: show valve state' 'fetch(api + "/zones");' 'console.log("done");'
put web/app.min.js 'fetch("/zones");'
put web/chart.ts 'export const scale = (n: number): number => n * 2;'
put web/index.html '<html>' '<title>Orchard</title>' '<script src="app.js"></script>' '</html>'
put web/style.css 'body { color: #224422; }' 'h1 { color: #aa3300; background: #ffffff; }'
put package.json '{"name":"orchard-web","version":"1.2.0","scripts":{"build":"tsc","test":"vitest","lint":"eslint web"},"dependencies":{"d3":"7.8.5","dayjs":"1.11.10"},"devDependencies":{"typescript":"5.4.2","vitest":"1.4.0","eslint":"8.57.0"}}'
commit 2024-03-12 priya 'Add web dashboard'
git tag -a v1.0.0 -m 'First season'
git branch old-dashboard
put tests/test_schedule.py 'import pytest' 'def test_next_run():' '    assert next_run(1) > 0' 'def test_open_valve():' '    assert open_valve(99) == 40'
put tests/test_server.py '# TODO: cover errors' 'def test_health():' '    assert "pid" in health()'
put tests/conftest.py 'import os' 'os.environ["MODE"] = "test"'
put tests/moisture_test.go 'package sensors'
put config/dev.ini '# local settings' '[server]' host=localhost port=8080 debug=true '' '[pump]' '# seconds' timeout=30 retries=3
put config/prod.ini '# live settings' '[server]' host=orchard.example.com port=443 debug=false '' '[pump]' '# seconds' timeout=30 retries=5
put config/app.yaml 'name: orchard' 'timeout: 45' 'workers: 4'
put config/alerts.yml 'frost: 2' 'notify: ops@example.org'
put config/settings.json '{"units":"metric","debug":true,"server":{"port":8080,"host":"localhost"},"pump":{"max_flow":40,"retries":3},"days":["mon","wed","fri"],"proxy":null}'
put config/override.json '{"debug":false,"region":"north"}'
put scripts/setup.sh '#!/bin/sh' 'mkdir -p logs'
put scripts/deploy.sh '#!/bin/bash' 'set -e' 'echo "deploying to orchard.example.com"'
put scripts/backup.sh '#!/bin/bash' 'tar czf backups/data.tar.gz data'
chmod 755 scripts/setup.sh scripts/deploy.sh
put db/schema.sql 'CREATE TABLE zones (id int);' 'CREATE TABLE valves (id int);' 'CREATE INDEX by_id ON zones (id);'
commit 2024-04-02 mira 'Add tests and configs'
put data/zones.csv zone,crop,trees,hectares,manager north,apple,420,3.5,mira south,pear,95,1.2,tomas east,cherry,310,2.8,priya west,apple,1200,9.4,tomas ridge,plum,150,1.6,mira creek,pear,260,2.1, hill,apple,80,0.7,mira
put data/readings.csv date,sensor,zone,moisture,temp 2024-05-01,s1,north,31,14.5 2024-05-01,s2,south,18,16.0 2024-05-02,s3,east,44,-1.5 2024-05-02,s1,north,29,9.0 2024-05-03,s4,west,9,21.5 2024-05-30,s2,south,20,19.0 2024-06-01,s1,north,36,24.0 2024-06-01,s3,east,52,22.5 2024-06-02,s4,west,12,28.0 2024-06-03,s5,ridge,30,-0.5
put data/usage.tsv $'zone\tliters\tminutes' $'north\t1200\t30' $'south\t450\t15' $'east\t980\t25' $'west\t3100\t80' $'north\t800\t20'
put data/parts.csv 'part;price;stock' 'nozzle;2.5;140' 'filter;18;0' 'hose;42;12'
printf 'day,mm\r\nmon,4\r\ntue,0\r\nwed,11\r\n' > data/rain.csv
put data/valves.json '[{"id":"v1","zone":"north","open":true,"flow":12,"tags":["drip","new"]},{"id":"v2","zone":"south","open":false,"flow":8,"tags":["spray"]},{"id":"v3","zone":"north","open":false,"flow":25,"tags":["drip"],"note":"leaks"},{"id":"v4","zone":"west","open":true,"flow":35,"tags":[]},{"id":"v5","zone":"east","open":true,"flow":20,"tags":["spray","old"]}]'
put data/events.jsonl '{"type":"start","zone":"north","liters":0}' '{"type":"stop","zone":"north","liters":300}' '{"type":"alarm","zone":"west","liters":15}' '{"type":"start","zone":"east","liters":0}' '{"type":"stop","zone":"east","liters":220}'
put lists/planned.txt creek east north ridge south west
put lists/watered.txt east hill north west
put lists/crops.txt apple pear apple apple cherry Plum plum pear quince
put lists/flows.txt 12 8 100 25 35 9
put lists/versions.txt 1.10.0 1.2.0 0.9.1 1.9.3
put lists/sizes.txt 2G 512K 30M 4K
put lists/months.txt Sep Mar Jul Apr
put lists/ids.txt s1 s2 s3 s4
put lists/places.txt gate barn pond shed
commit 2024-05-20 tomas 'Add field data'
git rm -q src/legacy.pl
put docs/guide.md '# Guide' 'Open the valve slowly.' 'Check the valves weekly.' 'Valve seals wear out.' '## Winter' 'Drain the sprinkler and the sprinkler hose.' 'Status: https://status.example.org/pump'
put docs/api.md '# API' 'GET /zones' 'POST /valve'
put docs/notes.txt 'check   the  filters  ' '' '' '' '  order new hose' 'call tomas about the pump ' '' 'frost expected in april so cover the young cherry trees on the east slope'
put 'docs/field plan.txt' 'Plant twenty pears by the creek.'
cp docs/api.md docs/api-copy.md
commit 2024-06-08 priya 'Write docs and drop legacy script'
git tag v1.1.0
git checkout -q -b feature/frost
put src/sensors/frost.go 'package sensors' 'const Frost = 2'
commit 2024-06-15 tomas 'Add frost alarm'
git checkout -q -b hotfix main
put config/alerts.yml 'frost: 3' 'notify: ops@example.org'
commit 2024-06-20 priya 'Raise frost threshold'
git checkout -q main
echo 'RAIN_DELAY = 24' >> src/api/schedule.py
commit 2024-07-01 mira 'Fix watering after rain'
echo 'GET /health' >> docs/guide.md
commit 2024-07-09 tomas 'Fix missing health note'
echo 'p { margin: 0; }' >> web/style.css
git stash push -q -m 'dashboard spacing'
echo 'log_level: info' >> config/app.yaml
put CHANGELOG.md '# Changes' '- Rain delay'
git add config/app.yaml CHANGELOG.md
echo 'Frost alarms are planned.' >> README.md
echo '    flow: int = 0' >> src/api/models.py
put ideas.txt 'solar pump' 'drone survey'
put src/api/server.py.bak 'import os'
put config/dev.ini.bak port=8000
put .env DB_HOST=localhost DB_NAME=orchard MODE=dev

put logs/app.log '2024-07-01 05:00:01 INFO service started' '2024-07-01 05:00:09 DEBUG polling s1' '2024-07-01 05:10:00 INFO watering north' '2024-07-01 05:12:40 WARN low pressure north' '2024-07-01 05:13:02 ERROR valve v3 stuck' '2024-07-02 05:00:00 INFO watering east' '2024-07-02 05:04:11 ERROR timeout on s2' '2024-07-02 05:05:00 DEBUG polling s3' '2024-07-02 05:20:30 INFO recovered from error' '2024-07-03 06:00:00 WARN tank low' '2024-07-03 06:01:15 ERROR valve v3 stuck' '2024-07-03 06:30:00 INFO service stopped'
put logs/access.log '192.0.2.1 GET /zones 200 512' '192.0.2.7 POST /valve 500 64' '192.0.2.1 GET /health 200 20' '192.0.2.9 GET /admin 404 200' '192.0.2.1 GET /zones 200 530' '192.0.2.7 GET /zones 200 498' '192.0.2.1 POST /valve 201 404'
for n in {1..30}; do echo "cycle $n pressure $((20 + n * 7 % 31))"; done > logs/pump.log
: > logs/debug.log
put logs/old/may.log '2024-05-03 ERROR pump dry' '2024-05-04 INFO refilled'
put logs/old/june.log '2024-06-11 INFO all fine'
printf '%s\n' '2024-04-02 ERROR frost damage' '2024-04-03 INFO thawed' '2024-04-04 INFO watering' | gzip -n > logs/old/april.log.gz
truncate -s 3M build/orchard.bin
truncate -s 1200K build/libpump.so
truncate -s 40K build/obj/driver.o
truncate -s 24K build/obj/valve.o
truncate -s 2K build/obj/server.pyc
truncate -s 600K assets/map.png
truncate -s 150K assets/trees.JPG
truncate -s 80K assets/barn.jpg
put tmp/run.tmp busy
put tmp/sync.tmp waiting
put tmp/pump.pid 4242
chmod 755 build/orchard.bin
chmod 600 .env
chmod 666 tmp/pump.pid
ln -s config/prod.ini current.ini
ln -s gone.sock tmp/stale
tar czf backups/config.tar.gz config
tar cf backups/docs.tar docs/guide.md docs/api.md
tar cJf backups/db.tar.xz db
zip -qr backups/web.zip web
xz -c logs/old/may.log > backups/march.log.xz
age=0
while IFS= read -r file; do
  age=$((age + 1))
  touch -d "10 days ago $age minutes ago" "$file"
done < <(find . -path ./.git -prune -o -type f -print | sort)
touch -d '100 days ago' logs/old/april.log.gz
touch -d '70 days ago' logs/old/may.log
touch -d '40 days ago' logs/old/june.log backups/docs.tar
touch -d '3 days ago' src/api/models.py data/readings.csv
touch -d '2 hours ago' README.md
touch -d '10 minutes ago' logs/app.log
git status -s > /dev/null
