#!/usr/bin/env bash
# Builds a warehouse analyst's folder in the current directory.
set -euo pipefail
umask 022

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }
tabs() { local file=$1; shift; printf '%s\n' "$@" | tr '|' '\t' > "$file"; }

mkdir -p orders/2023 stock suppliers shipping lists reports/{weekly,drafts} archive inbox outbox scans logs tools templates trash

put README.txt 'Depot North working folder' '' 'Orders arrive in inbox.' 'Reports go out on Friday.'
put .depotrc 'site=north' 'currency=EUR' '# printer=dock2' 'printer=office'
: > .sync_lock
put orders/orders_jan.csv 'order_id,date,customer,sku,qty,price,status' '5001,2024-01-04,Alder,BX-100,40,1.50,shipped' '5002,2024-01-09,Birch,TP-200,12,3.25,shipped' '5003,2024-01-15,Cedar,GL-300,100,0.80,cancelled' '5004,2024-01-22,Alder,PL-400,5,18.00,shipped' '5005,2024-01-30,Dune,BX-100,60,1.50,returned'
put orders/orders_feb.csv 'order_id,date,customer,sku,qty,price,status' '5006,2024-02-02,Birch,WR-500,8,12.50,shipped' '5007,2024-02-08,Alder,TP-200,30,3.25,shipped' '5008,2024-02-13,Elm,BX-110,75,2.00,open' '5009,2024-02-20,Birch,GL-300,200,0.80,shipped' '5010,2024-02-27,Cedar,PL-400,2,18.00,cancelled'
put orders/orders_mar.csv 'order_id,date,customer,sku,qty,price,status' '5011,2024-03-01,Alder,BX-100,120,1.50,shipped' '5012,2024-03-04,Cedar,WR-500,6,12.50,open' '5013,2024-03-04,Birch,TP-200,24,3.25,shipped' '5014,2024-03-11,Alder,GL-300,50,0.80,cancelled' '5015,2024-03-14,Fjord,PL-400,15,18.00,open' '5016,2024-03-18,Alder,BX-100,80,1.50,shipped' '5017,2024-03-21,Birch,BX-110,35,2.00,open' '5018,2024-03-26,Elm,BX-100,9,1.50,shipped' '5019,2024-03-28,Alder,TP-200,44,3.25,returned'
put orders/2023/orders_nov.csv 'order_id,date,customer,sku,qty,price,status' '4901,2023-11-06,Dune,BX-100,20,1.40,shipped'
put orders/2023/orders_dec.csv 'order_id,date,customer,sku,qty,price,status' '4902,2023-12-05,Alder,GL-300,90,0.75,shipped' '4903,2023-12-18,Cedar,TP-200,10,3.00,shipped'
put orders/returns.csv 'return_id;order_id;reason;refund' 'R1;5005;damaged;90' 'R2;5019;wrong item;143' 'R3;4902;damaged;15' 'R4;4903;late;30'
tabs stock/stock.tsv 'sku|item|zone|on_hand|min_level|unit_cost' 'BX-100|Small box|A|850|200|0.60' 'BX-110|Large box|A|140|150|0.90' 'TP-200|Packing tape|B|320|100|1.20' 'GL-300|Work gloves|B|0|50|0.35' 'PL-400|Wood pallet|C|45|20|9.00' 'WR-500|Stretch wrap|C|12|30|6.50' 'LB-600|Label roll|A|510|80|2.10'
put stock/count_monday.csv 'sku,counted' 'BX-100,850' 'BX-110,140' 'TP-200,320' 'PL-400,45'
put stock/count_friday.csv 'sku,counted' 'BX-100,790' 'BX-110,140' 'TP-200,301' 'PL-400,45'
cp stock/stock.tsv stock/stock.tsv.bak
cat > stock/warehouse.json <<'E'
{"name":"Depot North","address":{"city":"Bremen","postcode":"28195"},"docks":6,"zones":{"A":{"capacity":1200,"cooled":false},"B":{"capacity":800,"cooled":true},"C":{"capacity":300,"cooled":false}},"shifts":["early","late","night"],"contact":{"email":"depot@example.com","phone":"555-0100"}}
E
cat > suppliers/suppliers.json <<'E'
[
  {"id": "S1", "name": "Boxworks", "country": "DE", "lead_days": 5, "rating": 4.6, "active": true, "email": "sales@example.com", "skus": ["BX-100", "BX-110"]},
  {"id": "S2", "name": "Tapeline", "country": "PL", "lead_days": 12, "rating": 3.9, "active": true, "email": "tape@example.org", "skus": ["TP-200", "LB-600", "WR-500"]},
  {"id": "S3", "name": "Safehand", "country": "CN", "lead_days": 40, "rating": 3.1, "active": false, "email": null, "skus": ["GL-300"]},
  {"id": "S4", "name": "Palletco", "country": "DE", "lead_days": 3, "rating": 4.8, "active": true, "email": "wood@example.net", "skus": ["PL-400"]},
  {"id": "S5", "name": "Wrapit", "country": "NL", "lead_days": 8, "rating": 4.2, "active": false, "email": "info@example.org", "skus": ["WR-500"]}
]
E
put suppliers/prices.csv 'sku,supplier,cost,moq' 'BX-100,Boxworks,0.60,500' 'BX-110,Boxworks,0.90,250' 'GL-300,Safehand,0.35,1000' 'PL-400,Palletco,9.00,10' 'TP-200,Tapeline,1.20,72' 'WR-500,Wrapit,6.50,24'
put suppliers/contacts.csv 'supplier,email,phone' 'Boxworks,sales@example.com,555-0111' 'Tapeline,tape@example.org,' 'Safehand,,555-0133' 'Palletco,wood@example.net,555-0144'
put 'suppliers/contract notes.txt' 'Boxworks: renew before 2024-09-30' 'Tapeline: price rise of 4% announced' 'Safehand: URGENT find a replacement' 'Palletco: discount of 10% above 100 units'
cat > shipping/shipments.json <<'E'
[
  {"id": "SH1", "order_id": 5011, "carrier": "Roadrun", "kg": 96, "delivered": true, "to": {"city": "Hamburg", "country": "DE"}},
  {"id": "SH2", "order_id": 5013, "carrier": "Swift", "kg": 7.5, "delivered": true, "to": {"city": "Utrecht", "country": "NL"}},
  {"id": "SH3", "order_id": 5016, "carrier": "Roadrun", "kg": 64, "delivered": false, "to": {"city": "Hamburg", "country": "DE"}},
  {"id": "SH4", "order_id": 5018, "carrier": "Nordpost", "kg": 6, "delivered": false, "to": {"city": "Aarhus", "country": "DK"}},
  {"id": "SH5", "order_id": 5019, "carrier": "Roadrun", "kg": 13, "delivered": true, "to": {"city": "Kiel", "country": "DE"}}
]
E
tabs shipping/rates.tsv 'carrier|service|eur_per_kg|days' 'Roadrun|standard|0.40|3' 'Roadrun|express|0.95|1' 'Swift|express|1.10|1' 'Nordpost|standard|0.35|5'
put shipping/moves.jsonl '{"sku":"BX-100","dir":"in","qty":500}' '{"sku":"BX-100","dir":"out","qty":120}' '{"sku":"TP-200","dir":"out","qty":24}' '{"sku":"PL-400","dir":"in","qty":10}'
put lists/pickers.txt mika noor teo juno ravi lena bo sami
put lists/drivers.txt teo kai lena olu
put lists/customers.txt Birch Alder Cedar Alder '' Fjord Birch alder Elm '' Alder Dune
put lists/skus.txt BX-100 BX-110 TP-200 GL-300 PL-400 WR-500 LB-600
put lists/discontinued.txt GL-300 WR-500 ZZ-900
put lists/weights.txt 120 45.5 980 7 310 64 1500 220.5 88
put lists/picks.txt 132 98 145 77 160 121 54 109
put lists/adjustments.txt 5 -12 0 8 -3 0 20 -7
put lists/barcodes.txt 4001234500011 4001234500028 40012345 4001234500011 5901234500035 40012X4500042 4001234500028 4001234500011
put lists/bins.txt A-10 A-2 B-7 C-1 A-1 B-12 C-3
put lists/cities.txt '  Hamburg' 'Kiel  ' 'Bad   Oldesloe' ' Utrecht ' 'Aarhus'
put lists/scores.txt 'mika 92' 'noor 78' 'teo 85' 'juno 64' 'ravi 100'
put reports/summary_q1.txt 'QUARTER 1 SUMMARY' '' 'Orders' 'We handled 19 orders this quarter.' 'Two orders were returned.' '' 'Stock' 'Work gloves are out of stock.' 'Stretch wrap is low and the next delivery from the supplier is delayed until April.' '' 'Actions' 'TODO order gloves' 'TODO recount zone C' 'END'
put reports/incidents.md '# Incidents' '' '## January' '- 2024-01-17 pallet damaged at dock 2' '## February' '- 2024-02-06 forklift battery failed' '- 2024-02-21 Damaged boxes in zone A' '## March' '- 2024-03-12 truck late at dock 5'
put reports/weekly/week10.txt 'Week 10' 'picked: 610' 'errors: 4' 'status: ok'
put reports/weekly/week11.txt 'Week 11' 'picked: 545' 'errors: 11' 'status: delayed'
put reports/weekly/week12.txt 'Week 12' 'picked: 702' 'errors: 2' 'status: ok'
: > reports/weekly/week13.txt
put reports/drafts/plan_draft.txt 'DRAFT' 'Move tape to zone A in the wharehouse.' '' '' 'The wharehouse needs a seventh dock.'
put 'reports/drafts/Budget Draft.txt' 'DRAFT' 'Racks 4200 EUR' 'Scanners 1800 EUR'
truncate -s 260K reports/annual_2023.pdf
truncate -s 88K reports/kpi.xlsx
printf 'sku,qty\r\nBX-100,500\r\nTP-200,144\r\n' > inbox/delivery.csv
printf 'M\xfcller Stra\xdfe 4\nK\xf6ln\n' > inbox/address_latin1.txt
put inbox/NEW_PRICES.CSV 'sku,cost' 'BX-100,"0.65"' 'TP-200,"1.25"'
put inbox/manifest.txt 'SH3|Hamburg|4|fragile' 'SH4|Aarhus|1|normal' 'SH6|Kiel|7|fragile'
: > inbox/download.tmp
truncate -s 410K scans/invoice_001.pdf
truncate -s 180K scans/invoice_002.pdf
truncate -s 35K scans/invoice_003.pdf
truncate -s 620K scans/damage.jpg
truncate -s 120K scans/dock.jpeg
put logs/scanner.log '2024-03-25 06:02 mika PICK BX-100 40' '2024-03-25 06:15 noor PICK TP-200 12' '2024-03-25 07:40 mika PUT PL-400 10' '2024-03-25 09:05 teo ERROR GL-300 0' '2024-03-26 06:10 mika PICK BX-100 9' '2024-03-26 08:30 noor PUT BX-110 50' '2024-03-26 11:45 mika ERROR WR-500 0' '2024-03-26 14:20 noor PICK BX-100 25' '2024-03-26 15:00 mika PICK TP-200 44'
put logs/import.log 'INFO import started' 'WARN row 14 has no sku' 'INFO 120 rows read' 'ERROR price is not a number' 'WARN row 77 is a duplicate' 'INFO import finished'
put logs/temperature.log '00:00 4.1' '04:00 3.8' '08:00 5.2' '12:00 8.6' '16:00 7.4' '20:00 4.9'
put tools/backup.sh '#!/bin/sh' 'tar -czf archive/stock.tar.gz stock'
put tools/reorder.sh '#!/bin/sh' '# lists what is low' 'cat stock/stock.tsv'
put templates/letter.txt 'Dear CUSTOMER,' 'Your order NUMBER has left Depot North.' 'Kind regards'
put trash/old_list.txt 'nothing here'
put trash/export.tmp 'partial'
truncate -s 2M archive/wms_dump.db
tar --sort=name --mtime='2024-01-02 00:00Z' --owner=0 --group=0 -cf - -C orders 2023 | gzip -n > archive/orders_2023.tar.gz
printf '%s\n' 'sku,on_hand' 'BX-100,400' 'GL-300,260' 'ZZ-900,18' | gzip -n > archive/stock_2022.csv.gz
ln -s orders/orders_mar.csv current_orders
ln -s ../share/prices suppliers/shared_prices
chmod 755 tools/backup.sh
chmod 600 suppliers/prices.csv
chmod 444 templates/letter.txt
chmod 666 lists/picks.txt

day=38
while IFS= read -r file; do
  touch -d "$day days ago" "$file"
  day=$((day + 3))
  case $day in 56) day=68 ;; 86) day=98 ;; 173) day=194 ;; esac
done < <(find . -type f | LC_ALL=C sort)
touch -d '30 minutes ago' logs/scanner.log
touch -d '6 hours ago' inbox/delivery.csv
touch -d '36 hours ago' stock/stock.tsv
touch -d '4 days ago' orders/orders_mar.csv
touch -d '10 days ago' reports/weekly/week12.txt
touch -d '19 days ago' scans/invoice_003.pdf
touch -d '410 days ago' reports/annual_2023.pdf
touch -d '800 days ago' archive/stock_2022.csv.gz
