#!/usr/bin/env bash
# A process engineer's folder at a paper mill: sensor tables, JSON, logs, notes, lists, scripts and archives.
set -euo pipefail
umask 022
export LC_ALL=C TZ=UTC
mkdir -p sensors lab stores config data logs/old notes lists scripts archives manuals inbox tmp outbox

seed=7
r=0
roll() { seed=$(((seed * 1103515245 + 12345) % 2147483648)); r=$((seed / 256 % $1)); }
crew=(aino bruno chidi dagny emil)
grades=(kraft liner newsprint tissue)

for m in 1 2; do
  {
    echo time,speed,moisture,steam,state
    for h in {0..23}; do
      roll 400; speed=$((820 + r)); roll 65; wet=$((50 + r)); roll 200; steam=$((300 + r))
      state=run
      if ((h % (6 + m) == 5)); then state='break'; speed=$((40 + h)); fi
      if ((h == 13 + m)); then state=wash; speed=$((100 + h)); fi
      printf '%02d:00,%d,%d.%d,%d,%s\n' "$h" "$speed" $((wet / 10)) $((wet % 10)) "$steam" "$state"
    done
  } > "sensors/pm$m.csv"
done
{
  echo reel,date,machine,grade,weight,width,operator
  for i in {1..36}; do
    roll 4; g=${grades[r]}; roll 5; o=${crew[r]}; roll 3; m=$((r + 1)); roll 9000; w=$((6000 + r)); roll 5
    printf 'R%d,2025-03-%02d,PM%d,%s,%d,%d,%s\n' $((100 + i)) $((1 + i / 5)) "$m" "$g" "$w" $((2400 + r * 300)) "$o"
  done
} > data/reels.csv
tr ' ' '\t' > sensors/vibration.tsv <<'E'
bearing section rms temp rpm
B01 wire 2.1 48 1480
B02 press 7.4 81 990
B03 dryer 3.3 102 740
B04 dryer 11.2 118 745
B05 reel 1.2 39 1200
B06 press 4.6 66 985
B07 wire 5.9 57 1475
B08 dryer 2.8 95 738
B09 winder 10.3 73 2900
B10 press 0.9 44 992
E
cat > sensors/effluent.csv <<'E'
day;ph;cod;flow
mon;7.1;310;9400
tue;6.2;455;10250
wed;7.8;290;8800
thu;8.9;520;11300
fri;7.4;98;9100
sat;5.8;610;7600
sun;7.0;275;6900
E
printf '%s\n' 168.2 171.5 99.4 165.0 173.8 169.9 170.1 158.6 175.3 166.7 172.4 > sensors/digester.txt
cat > lab/samples.csv <<'E'
sample,grade,gsm,brightness,tensile,result
S01,kraft,80,31,6.2,pass
S02,tissue,18,86,0.9,pass
S03,liner,140,,8.4,fail
S04,newsprint,45,59,2.4,pass
S05,kraft,90,29,,retest
S06,liner,125,35,10.1,pass
S07,tissue,21,,0.7,fail
S08,newsprint,48,61,2.1,fail
S09,kraft,110,33,7.7,pass
S10,liner,175,37,11.6,pass
E
tr ' ' '\t' > lab/downtime.tsv <<'E'
date machine cause minutes
2025-02-26 PM1 break 35
2025-02-27 PM2 felt 240
2025-03-01 PM1 steam 50
2025-03-02 PM3 break 18
2025-03-02 PM2 break 42
2025-03-04 PM1 planned 480
2025-03-05 PM3 power 95
2025-03-06 PM2 steam 60
2025-03-07 PM1 break 9
E
cat > stores/spares.csv <<'E'
part,name,qty,minimum,price,supplier
P10,doctor blade,24,10,85.50,norda
P11,press felt,1,2,9200.00,weavo
P12,steam trap,0,4,310.00,valvo
P13,spray nozzle,150,50,6.25,norda
P14,roller bearing,6,6,1450.00,rotex
P15,dryer felt,3,2,7800.00,weavo
P16,pump seal,2,5,120.00,valvo
P17,slitter blade,12,8,64.00,rotex
P18,ball valve,0,1,540.00,valvo
E
printf '%s\n' supplier,city,lead_days norda,oulu,7 rotex,graz,21 valvo,turin,14 weavo,ghent,60 > stores/suppliers.csv
cat > config/machine.json <<'E'
{"name":"PM1","site":"riverside","limits":{"speed":{"min":600,"max":1250},"moisture":{"min":5,"max":9}},"sections":["headbox","wire","press","dryer","calender","reel"],"historian":{"host":"hist.example.com","port":5450},"debug":true}
E
cat > config/recipes.json <<'E'
{
  "kraft": {"gsm": 80, "starch": 12, "additives": ["alum", "rosin"]},
  "liner": {"gsm": 140, "starch": 25, "additives": ["alum", "dye", "wax"]},
  "tissue": {"gsm": 18, "starch": 0, "additives": ["softener"]},
  "newsprint": {"gsm": 45, "starch": 4, "additives": []}
}
E
cat > data/pumps.json <<'E'
[
  {"id":"FP1","area":"stock","kw":450,"running":true,"hours":18200,"spare":"FP2"},
  {"id":"FP2","area":"stock","kw":400,"running":false,"hours":950,"spare":null},
  {"id":"VP1","area":"vacuum","kw":315,"running":true,"hours":26400,"spare":"VP2"},
  {"id":"VP2","area":"vacuum","kw":250,"running":true,"hours":7100,"spare":null},
  {"id":"CP1","area":"boiler","kw":75,"running":false,"hours":31000,"spare":null},
  {"id":"WP1","area":"stock","kw":90,"running":true,"hours":12000,"spare":"FP2"}
]
E
cat > data/workorders.json <<'E'
{"exported":"2025-03-08","orders":[
  {"id":501,"title":"Change press felt","status":"open","priority":1,"owner":"aino","tags":["press","shutdown"],"cost":9800},
  {"id":502,"title":"Fix steam leak","status":"closed","priority":2,"owner":"bruno","tags":["safety","dryer"],"cost":420},
  {"id":503,"title":"Calibrate scanner","status":"open","priority":3,"tags":[],"cost":150},
  {"id":504,"title":"Replace winder guard","status":"waiting","priority":1,"owner":"chidi","tags":["safety"],"cost":1300},
  {"id":505,"title":"Seal leak at fan pump","status":"open","priority":2,"owner":"aino","tags":["stock"],"cost":260}
]}
E
alarm_tags=(MT-201 PT-310 ST-105 LT-440)
levels=(low high critical)
for i in {1..18}; do
  roll 4; t=${alarm_tags[r]}; roll 3; s=${levels[r]}; roll 300; ack=true
  if ((i % 4 == 0)); then ack=false; fi
  printf '{"id":%d,"tag":"%s","severity":"%s","seconds":%d,"acked":%s}\n' "$i" "$t" "$s" $((r + 5)) "$ack"
done > data/alarms.jsonl
printf '{"shift": "night", "crew": [\n' > inbox/upload.json
printf '%s\n' '[mqtt]' 'host=broker.example.com' 'port=1883' '' '# seconds between reads' '[poll]' 'interval=30' '#interval=5' 'retries=3' > config/collector.ini
printf '%s\n' '[mqtt]' 'host=broker.example.com' 'port=8883' '' '# seconds between reads' '[poll]' 'interval=60' '#interval=5' 'retries=3' > config/collector.ini.bak
printf '%s\n' MILL=riverside UNITS=metric EXPORT_DIR=outbox > .millrc

events=('INFO reel turn-up complete' 'INFO scanner pass finished' 'WARN dryer steam pressure low' 'ERROR press sheet break detected' 'DEBUG scanner heartbeat' 'ERROR historian timeout after 30s' 'WARN press vacuum drifting' 'INFO dryer error counter reset' 'INFO headbox setpoint changed')
for i in {0..79}; do
  roll 9
  printf '2025-03-%02d %02d:%02d:10 %s\n' $((5 + i / 27)) $((i % 27 * 5 / 6)) $((i % 27 * 50 % 60)) "${events[r]}"
  if ((i == 44)); then echo '2025-03-06 14:12:45 FATAL drive emergency stop E4417'; fi
done > logs/dcs.log
ips=(192.0.2.10 192.0.2.101 192.0.2.10 198.51.100.7 203.0.113.5 192.0.2.10 192.0.2.101 192.0.2.33)
urls=(/dashboard /api/reels /api/alarms /login /dashboard /trend.png /admin /dashboard)
codes=(200 200 200 404 200 500 302 403 200)
for i in {0..69}; do
  roll 8; ip=${ips[r]}; roll 8; u=${urls[r]}; roll 9; c=${codes[r]}; roll 9000; b=$((120 + r)); verb=GET
  if ((i % 6 == 0)); then verb=POST; fi
  if ((i % 23 == 4)); then b=404; c=200; fi
  printf '%s - - [07/Mar/2025:%02d:%02d:00 +0000] "%s %s HTTP/1.1" %d %d\n' "$ip" $((6 + i / 9)) $((i % 9 * 6)) "$verb" "$u" "$c" "$b"
done > logs/access.log
cat > logs/boiler.log <<'E'
06:00 INFO burner lit pressure=58
07:00 INFO steady pressure=62
08:00 Warning feedwater low pressure=55
09:00 ERROR flame lost pressure=41
09:10 INFO burner lit pressure=49
10:00 WARNING soot blower stuck pressure=63
11:00 warning drum level high pressure=67
12:00 INFO steady pressure=61
E
cat > logs/auth.log <<'E'
05:58 login ok user=aino from=192.0.2.10
06:02 login failed user=emil from=192.0.2.33
06:03 login failed user=emil from=192.0.2.33
06:04 login ok user=emil from=192.0.2.33
09:41 login failed user=admin from=203.0.113.5
09:42 login failed user=root from=203.0.113.5
09:43 login failed user=admin from=203.0.113.5
13:57 login ok user=bruno from=192.0.2.101
14:05 logout ok user=aino from=192.0.2.10
E
: > logs/winder.log
printf '%s\n' '2025-02-03 INFO start' '2025-02-09 ERROR couch roll overload' '2025-02-14 WARN felt worn' '2025-02-20 ERROR historian timeout' | gzip -n > logs/old/feb.log.gz
printf '%s\n' '2025-01-04 INFO start' '2025-01-11 ERROR frozen intake' '2025-01-30 INFO stop' | gzip -n > logs/old/jan.log.gz
printf '%s\n' '2024-12-02 INFO start' '2024-12-24 INFO holiday stop' > logs/old/dec.log

cat > notes/handover.txt <<'E'
Night shift handover

PM1 ran well until the sheet break at 05:00.
The press felt is worn on the drive side, and the felt guide sticks.


TODO order two steam traps
Steam leak near dryer 4, area taped off.
Felt washing skipped on PM2.
TODO ask dagny about WO-503
Call ext 4412 if the the vacuum drops again.
E
cat > notes/shutdown.md <<'E'
# Spring shutdown
Planned for 2025-04-14, restart on 2025-04-17.
## Preparation
- [x] book the crane
- [ ] print lockout cards
- [x] order press felt
## Work
- [ ] change bearing B04 (WO-506)
- [ ] inspect headbox lip
- [ ] fit winder guard (WO-504)
## Restart
Warm the dryers slowly. See https://wiki.example.com/restart for the curve.
E
cat > notes/meeting.md <<'E'
# Production meeting
Present: aino, bruno, chidi
Customer complained about colour variation in liner.
The colour sensor needs cleaning; its colour tile is scratched.
TODO review broke handling (WO-504)
Slides at https://docs.example.org/march
Send remarks to quality@example.com
E
printf '%s\n' 'Stop the drive' 'Close the steam valve' 'Hang your lock' 'Bleed the pressure' 'Test for zero energy' 'Sign the permit' > notes/lockout.txt
printf '%s\n' '  reuse white water   ' 'heat recovery on the hood ' $'\ttry a softer doctor blade' 'fewer   grade    changes' > notes/ideas.txt
printf '%s\r\n' 'Quote for one press felt' 'Price 9200 EUR' 'Contact sales@example.org' > inbox/quote.txt
printf '%s\n' 'Visit on friday' 'Bring lockout padlocks' > 'inbox/vendor visit.txt'
cp notes/lockout.txt 'inbox/lockout copy.txt'
printf '%s\n' emil aino dagny bruno chidi farah goran > lists/operators.txt
printf '%s\n' bruno hana aino goran > lists/trained.txt
printf '%s\n' starch alum rosin Talc starch peroxide alum kaolin talc starch caustic > lists/chemicals.txt
printf '%s\n' MT-201 PT-310 ST-105 LT-440 PT-32 TT-1100 TT-9 FT-77 PT-3101 > lists/tags.txt
printf '%s\n' R104 R117 R129 > lists/holds.txt
printf '%s\n' '# control network' '192.0.2.10 hmi1' '192.0.2.101 hmi2' '192.0.2.33 labpc' '#192.0.2.40 oldscanner' '192.0.2.9 historian' > lists/hosts.txt
printf '%s\n' aino:day:4401 bruno:night:4412 chidi:day:4420 dagny:evening:4433 emil:night:4450 > lists/phones.txt
printf '%s\n' '#!/bin/bash' '# Pack the sensor tables' 'tar czf outbox/sensors.tgz sensors' > scripts/backup.sh
printf '%s\n' '#!/bin/sh' 'set -e' '# FIXME keep more than one copy' 'gzip logs/old/*.log' > scripts/rotate.sh
printf '%s\n' '#!/usr/bin/env python3' 'import csv' 'import sys' '' 'def load(path: str) -> list[list[str]]:' '    return list(csv.reader(open(path)))' '' 'def main() -> None:' '    print(len(load(sys.argv[1])))  # TODO skip the header' > scripts/report.py
printf '%s\n' 'import json' 'import sys' '' 'HOST: str = "hist.example.com"' '' 'def poll() -> None:' '    json.dump({"host": HOST}, sys.stdout)' > scripts/poll.py
printf '%s\n' '0 2 * * * scripts/backup.sh' '30 3 * * 0 scripts/rotate.sh' > scripts/jobs.cron
chmod 755 scripts/backup.sh scripts/report.py
chmod 666 lists/phones.txt
chmod 600 .millrc
truncate -s 1500K manuals/winder.pdf
truncate -s 600K manuals/refiner.PDF
truncate -s 220K manuals/headbox.pdf
truncate -s 90K inbox/felt.jpg
truncate -s 40K inbox/trend.png
echo scratch > tmp/calc.tmp
: > tmp/export.tmp
echo 4711 > tmp/collector.pid
ln -s sensors/pm1.csv latest.csv
ln -s ../manuals/pulper.pdf inbox/pulper-link

mkdir -p stage/y2024
printf '%s\n' month,tonnes jan,8100 feb,7650 mar,8420 > stage/y2024/output.csv
printf '%s\n' month,mwh jan,5200 feb,4900 > stage/y2024/energy.csv
echo 'Record year on PM2.' > stage/y2024/summary.txt
printf '%s\n' 'Guard missing at winder' 'Eyewash station empty' > stage/findings.txt
printf '%s\n' item,score guards,3 permits,5 > stage/scores.csv
touch -d '2025-01-10 12:00' stage/y2024/* stage/y2024 stage/*.*
tar -C stage --sort=name --owner=0 --group=0 -czf archives/2024.tar.gz y2024
(cd stage && zip -qX ../archives/audit.zip findings.txt scores.csv)
printf '%s\n' tag,offset MT-201,0.3 PT-310,-1.2 | xz > archives/calibration.csv.xz
rm -r stage

find . -type f -exec touch -d '12 days ago' {} +
touch -d '3 hours ago' logs/dcs.log
touch -d '5 hours ago' notes/handover.txt
touch -d '3 days ago' sensors/pm1.csv logs/access.log
touch -d '4 days ago' notes/shutdown.md
touch -d '20 days ago' notes/meeting.md
touch -d '25 days ago' notes/ideas.txt
touch -d '45 days ago' logs/old/* tmp/calc.tmp notes/lockout.txt
touch -d '400 days ago' manuals/headbox.pdf archives/2024.tar.gz
touch -d '800 days ago' manuals/refiner.PDF
