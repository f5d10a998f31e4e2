#!/usr/bin/env bash
# Builds a ticket kiosk's software folder in the current directory.
set -euo pipefail
umask 022

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }
blob() { printf 'data %s\n' "$1" > "$1"; truncate -s "$2" "$1"; }

mkdir -p bin src/drivers ui/{img,sounds} config lang data logs/old receipts firmware cache spool backup docs tmp
put README.txt 'Ticket kiosk' '' 'Start it with start.sh.' 'Fares are in data/fares.csv.' 'Logs go to logs.'
put VERSION 3.2.1
put notes.txt 'refill paper' 'clean the screen' '' 'empty the coin box' 'refill paper' 'test the card reader'
put stations.txt Northgate Airport Central Riverside Airport Museum Central Harbour Zoo University Eastfield Airport
put start.sh '#!/bin/bash' 'echo "kiosk starting"'
put install.sh '#!/bin/bash' 'echo "installing"'
put .kioskrc 'KIOSK_ID=K17' 'LANG=en'
: > kiosk.lock
put bin/selftest.sh '#!/bin/bash' 'echo "printer ok"' 'echo "reader ok"'
put bin/cashup.sh '#!/bin/sh' '# TODO count notes too' 'echo "cashing up"'
blob bin/kioskd 310000
put src/main.py 'import sys' 'import fares' '' 'def main() -> None:' '    print(fares.price(1), file=sys.stdout)'
put src/fares.py '# TODO child fares' 'def price(zone: int) -> int:' '    return 200 + zone * 50'
put src/payment.py 'import time' '' 'TIMEOUT = 30' '' 'def charge(cents: int) -> bool:' '    # FIXME retry on timeout' '    time.sleep(1)' '    return cents > 0'
: > src/__init__.py
blob src/fares.pyc 900; blob src/main.pyc 1300
put src/drivers/printer.c '#include <stdio.h>' '#include "printer.h"' '/* TODO detect a paper jam */' 'int cut(void) { return puts("cut"); }'
put src/drivers/printer.h 'int cut(void);'
put src/drivers/coins.c '#include <stdlib.h>' 'int coins(void) { return 0; }'
blob src/drivers/printer.o 5200
put ui/index.html '<html>' '<title>Buy a ticket</title>' '<img src="img/logo.png">' '</html>'
put ui/pay.html '<html>' '<title>Pay</title>' '<p>Insert card</p>' '</html>'
put ui/style.css 'body { color: navy; }' 'button { font-size: 2em; }'
put ui/app.js 'const timeout = 45;' 'console.log("ready");'
blob ui/img/logo.png 14000; blob ui/img/map.png 260000; blob ui/img/splash.jpg 120000; blob ui/img/ADVERT.JPG 78000
blob ui/sounds/beep.wav 8000
put config/kiosk.conf '# main settings' 'id=K17' 'station=Central' '' 'timeout=45' 'currency=EUR'
put config/printer.conf '# thermal printer' 'device=lp0' 'width=80' 'timeout=10'
put config/kiosk.conf.bak '# main settings' 'id=K17' 'station=Airport' '' 'timeout=30' 'currency=EUR'
put config/device.json '{"id":"K17","screen":{"width":1080,"height":1920},"payment":{"cash":true,"card":true}}'
put config/.service_mode off
put lang/en.txt Welcome 'Choose a ticket' 'Thank you'
put lang/de.txt Willkommen 'Fahrkarte aussuchen' Danke
put lang/fr.txt Bienvenue 'Choisissez un billet' Merci
put data/fares.csv ticket,zone,price single,1,2.50 single,2,3.00 return,1,4.50 day,2,8.00 week,2,29.00
put data/sales.csv id,date,ticket,method,amount 1,2025-05-01,single,card,2.50 2,2025-05-01,day,cash,8.00 3,2025-05-02,single,card,3.00 \
  4,2025-05-02,week,card,29.00 5,2025-05-03,return,cash,4.50 6,2025-05-03,single,phone,2.50 7,2025-05-03,day,card,8.00
printf '%s\t%s\n' coin count 10 140 20 95 50 61 100 38 200 12 > data/coins.tsv
put data/products.json '[{"name":"single","price":2.5},{"name":"day","price":8},{"name":"week","price":29}]'
blob data/tickets.db 640000
put logs/kiosk.log '2025-05-01 08:00 INFO started' '2025-05-01 08:12 INFO sold single' '2025-05-01 09:30 WARN paper low' \
  '2025-05-02 10:02 ERROR paper jam' '2025-05-02 10:20 INFO printer reset' '2025-05-02 11:15 INFO sold week' '2025-05-03 07:44 ERROR card timeout' \
  '2025-05-03 07:46 INFO sold return' '2025-05-03 12:00 WARN coin box full' '2025-05-03 13:05 INFO sold single' \
  '2025-05-03 15:31 ERROR paper jam' '2025-05-03 18:40 INFO sold day'
put logs/payment.log '2025-05-01 card approved 2.50' '2025-05-02 card declined 29.00' '2025-05-02 card approved 29.00' '2025-05-03 error timeout'
: > logs/crash.log
put logs/old/march.log '2025-03-11 09:00 ERROR screen frozen' '2025-03-11 09:05 INFO started'
printf '%s\n' '2025-02-02 08:00 INFO started' '2025-02-09 16:20 ERROR coin stuck' | gzip -n > logs/old/february.log.gz
put receipts/r1001.txt 'Ticket: single' 'Total: 2.50'
put receipts/r1002.txt 'Ticket: day' 'Total: 8.00'
put receipts/r1003.txt 'Ticket: week' 'Total: 29.00' REFUND
blob firmware/reader_v2.bin 1500000; blob firmware/printer_v5.bin 470000
put cache/session1.tmp a; put cache/session2.tmp bb; put cache/routes.cache 'Central Airport'
put 'docs/service manual.txt' 'Open the door with the square key.' 'Feed the paper from below.'
put docs/changes.md '# Changes' '- 3.2.1 faster printing' '- 3.2.0 phone payments'
tar --sort=name --mtime='2025-01-01' --owner=0 --group=0 -czf backup/settings.tar.gz config
ln -s logs/kiosk.log current.log
ln -s reader_v1.bin firmware/previous.bin
chmod 755 start.sh bin/selftest.sh bin/kioskd; chmod 777 bin/cashup.sh; chmod 600 data/tickets.db; chmod 444 VERSION; chmod 664 data/sales.csv

ages=(2 3 4 5 {10..12} {17..25} {35..54} {66..82} {100..160})
i=0
while IFS= read -r file; do
  touch -d "${ages[i]} days ago" "$file"; i=$((i + 1))
done < <(find . -type f | LC_ALL=C sort -t/ -k3)
touch -d '20 minutes ago' logs/kiosk.log
touch -d '5 hours ago' data/sales.csv
touch -d '400 days ago' firmware/printer_v5.bin
touch -d '140 days ago' logs/old/march.log
