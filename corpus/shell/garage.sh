#!/usr/bin/env bash
# A car repair shop's files; the owner tinkers with scripts.
set -euo pipefail
umask 022

mkdir -p invoices/{paid,unpaid} estimates customers parts jobs photos/{before,after} \
  manuals scripts logs/old config notes backups inbox scans outbox tmp
put() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
blob() { printf '%s\n' "$1" > "$1"; truncate -s "$2" "$1"; }
who() {
  export GIT_AUTHOR_NAME=$1 GIT_AUTHOR_EMAIL=$1@example.com GIT_AUTHOR_DATE="$2T09:00:00Z"
  export GIT_COMMITTER_NAME=$1 GIT_COMMITTER_EMAIL=$1@example.com GIT_COMMITTER_DATE="$2T09:00:00Z"
}

put README.md '# Gasket Lane Garage' '' 'Shop paperwork and a few scripts.' '' '## Scripts' 'Run backup.sh every Friday.' '' '## Contact' 'Phone 555-0100'
put .gitignore 'logs/' 'tmp/' 'photos/' 'manuals/' 'backups/' 'inbox/' '*.bak' '.env'
put .env 'SHOP_ID=17' 'PRINTER=frontdesk' 'DEBUG=1'
put todo.txt 'order brake pads' 'DONE pay rent' 'URGENT fix lift 2' '' 'call tyre supplier' 'DONE empty oil drum' 'order brake pads' 'URGENT renew insurance' '' 'sweep bay 3'
put prices.txt 'oil change 49' 'brake service 120' 'tyre rotation 25' 'wheel alignment 80' 'diagnostics 60' 'clutch replacement 650' 'aircon recharge 95'
put hours.txt 'Monday 8-18' 'Tuesday 8-18' 'Wednesday 8-18' 'Thursday 8-18' 'Friday 8-16' 'Saturday 9-13' 'Sunday closed'
put invoices/paid/inv-1001.txt 'Invoice 1001' 'Customer: Acorn Taxis' 'Work: oil change' 'Total: 49' 'Status: PAID'
put invoices/paid/inv-1002.txt 'Invoice 1002' 'Customer: Bluebell Bakery' 'Work: brake service' 'Total: 210' 'Status: PAID'
put invoices/paid/inv-1003.txt 'Invoice 1003' 'Customer: Cobalt Couriers' 'Work: clutch replacement' 'Total: 890' 'Status: PAID' 'warranty 12 months'
put invoices/unpaid/inv-1004.txt 'Invoice 1004' 'Customer: Dune Rentals' 'Work: wheel alignment' 'Total: 80' 'Status: OVERDUE'
put invoices/unpaid/inv-1005.txt 'Invoice 1005' 'Customer: Acorn Taxis' 'Work: brake discs' 'Total: 340' 'Status: DUE' 'warranty 6 months'
put invoices/unpaid/inv-1006.txt 'Invoice 1006' 'Customer: Elm Florists' 'Work: diagnostics' 'Total: 60' 'Status: OVERDUE'
put invoices/template.txt 'Invoice NUMBER' 'Customer: NAME' 'Work:' 'Total:' 'Phone 555-0100'
put estimates/est-201.txt 'Estimate 201' 'timing belt' 'Total: 420' 'APPROVED'
put estimates/est-202.txt 'Estimate 202' 'exhaust' 'Total: 260' 'DRAFT'
put estimates/est-203.txt 'Estimate 203' 'gearbox' 'Total: 1400' 'REJECTED'
put 'estimates/fleet quote.txt' 'Fleet quote for Acorn Taxis' '12 cars, oil and filters' 'Total: 1150' 'DRAFT'
put customers/customers.csv 'id,name,town,phone,balance' '1,Acorn Taxis,Millbrook,555-0111,340' '2,Bluebell Bakery,Easton,555-0122,0' '3,Cobalt Couriers,Millbrook,555-0133,0' '4,Dune Rentals,Norwood,,80' '5,Elm Florists,Easton,555-0155,60' '6,Fern Plumbing,Millbrook,,0' '7,Granite Builders,Norwood,555-0177,515'
put customers/emails.txt acorn@example.com bakery@example.org cobalt@example.com dune@example.net acorn@example.com elm@example.org fern@example.com bakery@example.org
put customers/optout.txt dune@example.net elm@example.org
put customers/plates.txt kx12abc lm34def pq56ghi kx12abc rs78jkl tv90mno
put customers/vehicles.json '[' \
  '{"plate":"KX12ABC","make":"Toyota","year":2016,"mileage":182000,"fuel":"hybrid","insured":true},' \
  '{"plate":"LM34DEF","make":"Ford","year":2012,"mileage":143000,"fuel":"diesel","insured":true},' \
  '{"plate":"PQ56GHI","make":"Ford","year":2019,"mileage":96000,"fuel":"diesel","insured":false},' \
  '{"plate":"RS78JKL","make":"Honda","year":2021,"mileage":31000,"fuel":"petrol","insured":true},' \
  '{"plate":"TV90MNO","make":"Volvo","year":2009,"mileage":221000,"fuel":"petrol","insured":false}' ']'
put parts/inventory.csv 'sku,part,supplier,qty,price' 'B100,brake pad,Axleworks,24,32.50' 'B200,brake disc,Axleworks,6,58.00' 'F100,oil filter,Filtra,40,7.25' 'F200,air filter,Filtra,0,11.00' 'S100,spark plug,Voltix,64,4.80' 'E100,battery,Voltix,3,105.00' 'C100,clutch kit,Axleworks,0,240.00' 'W100,wiper blade,Filtra,10,9.50' 'T100,timing belt,Beltco,5,46.00'
put parts/suppliers.txt Voltix Axleworks Filtra Beltco Axleworks
put parts/reorder.txt F200 C100 E100
printf 'size\tseason\tstock\r\n205/55R16\tsummer\t8\r\n195/65R15\twinter\t12\r\n' > parts/tyres.txt
put jobs/jobs.csv 'job,date,plate,mechanic,hours,status' '501,2024-03-04,KX12ABC,mika,1,done' '502,2024-03-11,LM34DEF,juno,2.5,done' '503,2024-03-25,PQ56GHI,mika,6,done' '504,2024-04-02,RS78JKL,taro,1.5,cancelled' '505,2024-04-09,KX12ABC,juno,3,open' '506,2024-04-16,TV90MNO,taro,8,waiting' '507,2024-05-06,LM34DEF,mika,2,open' '508,2024-05-13,PQ56GHI,juno,4,cancelled'
printf '%s\t%s\t%s\t%s\n' mechanic day bay minutes mika Mon 1 480 juno Mon 2 390 taro Tue 3 90 mika Tue 1 510 juno Sat 2 240 taro Sat 1 150 > jobs/timesheet.tsv
put scripts/backup.sh '#!/bin/bash' '# weekly backup' 'tar -czf backups/invoices.tar.gz invoices' 'echo saved'
put scripts/remind.sh '#!/bin/bash' '# list late payers' '# TODO send mail' 'grep -l OVERDUE invoices/unpaid/*'
put scripts/cleanup.sh '#!/bin/bash' '# show scratch files' 'ls tmp'
put scripts/invoice.py '# invoice maths' 'RATE = 85' 'TAX = 0.20' '' 'def total(hours):' '    return hours * RATE * (1 + TAX)'
put scripts/obd.py '# TODO read live data' 'import sys' 'print("DEBUG start")' 'for line in sys.stdin:' '    print(line.strip())'
put config/shop.conf '# shop settings' 'labour_rate=85' 'weekend_rate=85' 'tax=20' 'bays=3' '#sms=on' 'debug=true' 'printer=frontdesk'
put config/settings.json '{"shop":{"name":"Gasket Lane Garage","phone":"555-0100"},"rates":{"labour":85,"towing":70},"reminders":{"email":true,"sms":false}}'
put notes/torque.md '# Torque' 'wheel nuts 110 Nm' 'sump plug 30 Nm' 'spark plug 25 Nm'
put notes/checklist.txt 'check oil' 'check coolant' 'check tyre tread and tyre pressure' 'check lights  ' 'check brake fluid' 'clean the boiler vent' 'road test '
put notes/ideas.md '# Ideas' '' 'loyalty card' 'second tyre machine'
chmod 755 scripts/backup.sh scripts/cleanup.sh

git init -q -b main
git config user.name mika
git config user.email mika@example.com
who mika 2024-01-08; git add README.md .gitignore todo.txt prices.txt hours.txt notes; git commit -qm 'Start shop files'; git tag v0.1
who juno 2024-02-12; git add customers parts; git commit -qm 'Add customers and parts'; git branch old-prices
who mika 2024-03-18; git add scripts config; git commit -qm 'Add scripts and config'; git tag v1.0
who taro 2024-04-22; git add invoices estimates jobs; git commit -qm 'Add invoices and jobs'; git branch winter-promo
git checkout -qb sms-reminders
who juno 2024-05-06; put scripts/sms.sh '#!/bin/bash' 'echo sms'; echo '# sms too' >> scripts/remind.sh; git add scripts; git commit -qm 'Try SMS reminders'
git checkout -q main
who mika 2024-05-20; sed -i 's/oil change 49/oil change 55/' prices.txt; git commit -qam 'Fix oil change price'; git tag v1.1
who taro 2024-06-03; echo 'caliper bolts 35 Nm' >> notes/torque.md; git commit -qam 'Add caliper torque'
echo 'courtesy car' >> notes/ideas.md; git stash push -qm 'courtesy car idea'
echo 'B200' >> parts/reorder.txt; echo '# round to cents' >> scripts/invoice.py; git add parts/reorder.txt scripts/invoice.py
echo 'buy rags' >> todo.txt; echo 'headlight aim 20' >> prices.txt
put scripts/mileage.py 'print(100 * 1.609)'
put notes/scratch.txt 'ask about the compressor'

put logs/obd.log '2024-06-03 08:10 INFO KX12ABC scan started' '2024-06-03 08:11 ERROR KX12ABC P0301 misfire' '2024-06-03 08:12 DEBUG KX12ABC raw frame' '2024-06-03 13:40 WARN LM34DEF low voltage' '2024-06-04 09:05 ERROR LM34DEF P0420 catalyst' '2024-06-04 09:06 DEBUG LM34DEF raw frame' '2024-06-04 15:30 ERROR PQ56GHI P0301 misfire' '2024-06-05 10:00 INFO PQ56GHI codes cleared' '2024-06-05 11:15 WARN TV90MNO coolant hot' '2024-06-05 11:20 ERROR TV90MNO P0171 lean'
put logs/lift.log 'lift1 up ok' 'lift2 up FAULT' 'lift1 down ok' 'lift3 up ok' 'lift2 down FAULT' 'lift3 down FAULT' 'lift2 up ok'
put logs/alarm.log 'armed 18:05' 'disarmed 07:50' 'armed 18:10' 'motion yard 02:14' 'disarmed 07:45'
put logs/old/obd-2023.log '2023-11-02 10:00 ERROR RS78JKL P0128 thermostat' '2023-11-02 10:30 INFO RS78JKL codes cleared'
printf '%s\n' 'lift1 up ok' 'lift1 down FAULT' 'lift2 up ok' | gzip -n > logs/old/lift-2023.log.gz
blob photos/before/bumper.jpg 180000; blob photos/before/clutch.jpg 95000; blob photos/before/rust.png 260000
blob photos/after/bumper.jpg 150000; blob photos/after/door.JPG 42000; blob photos/logo.png 8000; blob photos/shopfront.jpg 120000
blob manuals/lift-manual.pdf 1500000; blob manuals/wiring.pdf 620000; blob 'manuals/tyre machine.pdf' 310000
blob inbox/receipt-01.pdf 21000; blob inbox/receipt-02.pdf 33000; blob inbox/dent.jpeg 64000
put inbox/recall.txt 'Recall notice: airbag inflator'; put inbox/order.csv 'sku,qty' 'F200,12' 'C100,2'; put inbox/.seen 'receipt-01.pdf'
put inbox/prices.txt 'oil change 59' 'brake service 120' 'tyre rotation 30'
put tmp/print.tmp 'spool'; put tmp/export.tmp 'half an export'; : > tmp/empty.tmp; : > tmp/.keep; put tmp/radio-code.txt 'see glovebox card'
: > notes/blank.txt
cp hours.txt hours.txt.bak; sed 's/85/75/' config/shop.conf > config/shop.conf.bak
head -5 parts/inventory.csv > backups/inventory.csv.bak
tar --sort=name --mtime=2024-04-30 --owner=0 --group=0 -cf - invoices | gzip -n > backups/invoices-april.tar.gz
gzip -nc jobs/jobs.csv > backups/jobs.csv.gz
ln -s parts/inventory.csv stock.csv; ln -s manuals/compressor.pdf compressor-manual
chmod 600 .env; chmod 666 inbox/order.csv; chmod 444 manuals/wiring.pdf; chmod 664 customers/customers.csv; chmod 777 tmp/export.tmp

n=100
while IFS= read -r f; do touch -d "$n days ago" "$f"; n=$((n + 1)); done < <(find . -path ./.git -prune -o -type f -print | LC_ALL=C sort)
age() { touch -d "$1 ago" "$2"; }
age '3 hours' todo.txt; age '9 hours' logs/obd.log; age '30 hours' inbox/dent.jpeg; age '3 days' inbox/receipt-02.pdf
age '4 days' photos/after/door.JPG; age '5 days' tmp/print.tmp; age '10 days' logs/lift.log; age '11 days' invoices/unpaid/inv-1006.txt
age '17 days' inbox/order.csv; age '18 days' photos/after/bumper.jpg; age '24 days' invoices/unpaid/inv-1005.txt
age '25 days' estimates/est-203.txt; age '40 days' logs/alarm.log; age '48 days' inbox/receipt-01.pdf; age '50 days' invoices/unpaid/inv-1004.txt
age '75 days' invoices/paid/inv-1003.txt; age '420 days' logs/old/obd-2023.log; age '450 days' logs/old/lift-2023.log.gz; age '800 days' manuals/wiring.pdf
