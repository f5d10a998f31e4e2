#!/usr/bin/env bash
# A data analyst's folder at a ferry company: tables, JSON, logs, lists, reports and archives.
set -euo pipefail
umask 022

mkdir -p data/daily json logs/old lists reports/drafts queries archives exports inbox restore

# A fixed generator keeps the contents the same on every machine.
gen() {
  awk 'function r(n) { s = (s * 16807) % 2147483647; return int(s / 7) % n }
    function pick(l,  a, n) { n = split(l, a, "|"); return a[r(n) + 1] }
    BEGIN { s = 90210; '"$(cat)"' }'
}

gen > data/sailings.csv <<'E'
print "sailing_id,date,route,vessel,passengers,cars,delay_min,status"
for (i = 1; i <= 48; i++) {
  st = pick("completed|completed|completed|completed|completed|cancelled|diverted"); on = st != "cancelled"
  printf "S%03d,2024-%02d-%02d,%s,%s,%d,%d,%d,%s\n", i, 5 + int((i - 1) / 16), 1 + int((i - 1) % 16 * 1.9), pick("R1|R1|R2|R3|R4|R5"), pick("Puffin|Puffin|Gannet|Osprey|Tern"), on * (40 + r(560)), on * (3 + r(110)), on * (r(4) > 0) * r(120), st
}
E
gen > data/bookings.csv <<'E'
print "booking_id,customer,sailing_id,ticket,channel,fare,promo"
for (i = 1; i <= 40; i++)
  printf "B%d,%s,S%03d,%s,%s,%.2f,%s\n", 1000 + i, pick("ada|bram|cleo|dara|emil|faye|gus|hana|ivo|juno|ada"), 1 + r(48), pick("adult|adult|child|senior|student"), pick("web|web|app|kiosk|phone"), 6 + r(560) / 4, pick("|||SUMMER|FAMILY")
E
gen > data/fuel.tsv <<'E'
print "date\tvessel\tlitres\tcost\tsupplier"
for (i = 1; i <= 18; i++) { l = 600 + r(4000); printf "2024-06-%02d\t%s\t%d\t%d\t%s\n", i, pick("Puffin|Gannet|Osprey|Tern"), l, l * 0.9, pick("Bay Oil|North Fuels|Quay Marine") }
E
cat > data/vessels.csv <<'E'
name,built,capacity,length_m,fuel,home_port
Puffin,2009,650,88.5,diesel,Northquay
Gannet,1998,1200,124.0,diesel,Saltby
Osprey,2021,720,96.2,hybrid,Northquay
Tern,2016,610,71.4,lng,Kelp Bay
Skua,1987,95,32.8,diesel,Westholm
Petrel,2023,180,41.0,electric,Saltby
E
cat > data/routes.csv <<'E'
route,origin,destination,distance_km,minutes
R1,Northquay,Saltby,42,95
R2,Saltby,Kelp Bay,18,40
R3,Northquay,Westholm,105,210
R4,Kelp Bay,Northquay,33,70
R5,Westholm,Saltby,76,150
R6,Saltby,Gull Rock,9,25
E
tr '|' '\t' > data/crew.tsv <<'E'
name|role|vessel|hours|rate
mira|captain|Puffin|162|48
otto|engineer|Gannet|175|39
pia|deckhand|Puffin|98|21
quin|steward|Osprey|140|19
rosa|captain|Gannet|158|52
sven|deckhand|Tern|181|22
tove|engineer|Osprey|160|41
uma|steward|Puffin|84|18
vik|deckhand|Gannet|169|23
wren|captain|Tern|120|47
E
cat > data/weather.csv <<'E'
date;wind_kn;wave_m;temp_c;sky
2024-01-08;12;0.8;4;clear
2024-01-09;34;3.1;-2;storm
2024-01-10;8;0.4;-11;fog
2024-01-11;25;2.2;0;rain
2024-01-12;41;4.6;3;storm
2024-01-13;6;0.3;-5;fog
2024-01-14;19;1.5;10;clear
E
printf '%s\n' 'item,price,sold' coffee,3.20,410 tea,2.50,265 scone,2.80,120 chowder,8.50,96 sandwich,6.00,188 platter,14.00,22 > data/cafe.csv
printf '%s\n' B1003,18.50,weather B1011,102.00,illness B1017,9.25,weather B1024,44.00,duplicate B1031,61.75,weather > data/refunds.csv
for d in 1 2 3 4 5 6 7; do
  {
    echo gate,scans
    for g in $(seq $((2 + d % 3))); do echo "G$g,$(((d * 37 + g * 53) % 190 + 10))"; done
  } > "data/daily/gates_2024-06-0$d.csv"
done

cat > json/ports.json <<'E'
[
  {"code": "NQY", "name": "Northquay", "berths": 6, "open": true, "facilities": ["cafe", "parking", "wifi"], "location": {"lat": 57.1, "lon": -5.2}},
  {"code": "SLT", "name": "Saltby", "berths": 4, "open": true, "facilities": ["parking", "lockers"], "location": {"lat": 57.4, "lon": -5.8}},
  {"code": "KLP", "name": "Kelp Bay", "berths": 2, "open": true, "facilities": ["cafe"], "location": {"lat": 56.9, "lon": -5.6}},
  {"code": "WHM", "name": "Westholm", "berths": 3, "open": false, "facilities": ["wifi", "parking"], "location": {"lat": 58.0, "lon": -6.3}},
  {"code": "GRK", "name": "Gull Rock", "berths": 1, "open": false, "facilities": [], "location": {"lat": 57.5, "lon": -5.9}}
]
E
echo '{"title":"Ferry KPIs","refresh_seconds":300,"debug":true,"database":{"host":"db.example.com","port":5432,"name":"ferry"},"panels":["load","delays","revenue","fuel"]}' > json/dashboard.json
echo '{"currency":"EUR","prices":{"adult":24,"child":9,"senior":16,"bike":4,"car":58}}' | jq . > json/fares.json
cat > json/survey.json <<'E'
{"season": "summer", "responses": [
  {"id": 1, "route": "R1", "score": 9, "comment": "Friendly crew"},
  {"id": 2, "route": "R2", "score": 4, "comment": "Cold coffee"},
  {"id": 3, "route": "R1", "score": 7, "comment": null},
  {"id": 4, "route": "R3", "score": 2, "comment": "Two hours late"},
  {"id": 5, "route": "R4", "score": 10, "comment": "Saw dolphins"},
  {"id": 6, "route": "R3", "score": 7, "comment": null}
]}
E
gen > json/payments.jsonl <<'E'
for (i = 1; i <= 20; i++) printf "{\"id\":\"P%02d\",\"method\":\"%s\",\"amount\":%d,\"currency\":\"%s\",\"status\":\"%s\"}\n", i, pick("card|card|cash|voucher"), 5 + r(220), pick("EUR|EUR|GBP|NOK"), pick("paid|paid|paid|failed|refunded")
E
gen > json/positions.jsonl <<'E'
for (i = 1; i <= 12; i++) printf "{\"time\":\"09:%02d\",\"vessel\":\"%s\",\"knots\":%.1f%s}\n", i * 4, pick("Puffin|Gannet|Tern"), 2 + r(200) / 10, (i % 5 ? "" : ",\"alarm\":\"engine heat\"")
E

gen > logs/access.log <<'E'
for (i = 0; i < 70; i++) { p = pick("/|/timetable|/timetable|/timetable|/book|/book|/api/fares|/api/status|/login|/img/map.png")
  printf "192.0.2.%s - - [14/Jun/2024:%02d:%02d:%02d +0000] \"%s %s HTTP/1.1\" %s %d \"-\" \"%s\"\n", pick("10|10|10|10|21|21|34|7|101|58"), 8 + int(i / 15), i % 15 * 4, r(60), (p ~ /book|login/ ? "POST" : "GET"), p, pick("200|200|200|200|200|302|404|500|503"), (i % 17 == 3 ? 404 : 150 + r(12000)), pick("Firefox|Safari|Safari|curl|Crawlbot") }
E
cat > logs/app.log <<'E'
2024-06-13 07:58:02 INFO [core] service started
2024-06-13 08:04:11 INFO [booking] confirmed B1001 in 120ms
2024-06-13 08:15:40 DEBUG [cache] warmed 64 entries
2024-06-13 09:02:19 WARN [payment] slow gateway, retry queued
2024-06-13 09:02:51 ERROR [payment] timeout charging B1007
2024-06-13 10:30:05 INFO [booking] confirmed B1012 in 95ms
2024-06-13 11:47:33 ERROR [db] connection refused
2024-06-13 11:48:00 INFO [db] recovered from error state
2024-06-14 06:10:27 DEBUG [cache] evicted 12 entries
2024-06-14 08:21:14 INFO [booking] confirmed B1007 in 1430ms
2024-06-14 08:44:09 WARN [db] Timeout nearly reached
2024-06-14 09:13:58 ERROR [mail] bounce from gus@example.org
2024-06-14 09:40:22 ERROR [payment] timeout charging B1024
2024-06-14 12:05:46 FATAL [core] out of memory
2024-06-14 12:06:30 INFO [core] service started
2024-06-14 13:19:03 INFO [booking] confirmed B1031 in 310ms
E
printf '%s\n' 'job=sailings rows=480 secs=12 result=ok' 'job=bookings rows=9100 secs=140 result=ok' 'job=weather rows=0 secs=3 result=failed' 'job=fuel rows=75 secs=8 result=ok' 'job=survey rows=0 secs=61 result=failed' > logs/etl.log
for m in 1 2 3 4 5; do
  printf '2024-0%s-03 INFO kiosk opened\n2024-0%s-09 ERROR printer jam %s\n2024-0%s-21 INFO kiosk closed\n' "$m" "$m" "$m" "$m" > "logs/old/kiosk-0$m.log"
  touch -d "$((170 - m * 30)) days ago" "logs/old/kiosk-0$m.log"
done
gzip -n logs/old/kiosk-0[12].log
: > logs/cron.log

printf '%s\n' Saltby Northquay 'Kelp Bay' Westholm 'Gull Rock' 'Saltby Sands' Eastmere > lists/stops.txt
printf '%s\n' gus@example.org ada@example.com cleo@example.com Ada@example.com bram@example.org gus@example.org hana@example.com ivo@example.org cleo@example.com > lists/subscribers.txt
printf '%s\n' bram@example.org hana@example.com > lists/unsubscribed.txt
printf '%s\n' ada bram cleo dara emil faye > lists/boarded.txt
printf '%s\n' ada cleo dara faye gus hana juno > lists/checked_in.txt
printf '%s\n' 12 5 130 47 8 21 5 64 9 > lists/waits.txt
printf '%s\n' 'blue umbrella' '' 'teddy bear  ' '  reading glasses' 'red   scarf' '' '' 'car keys' 'postcard album ' 'blue rucksack' > lists/lost_property.txt
printf '%s\n' v1.10.0 v1.2.3 v2.0.1 v1.9.4 > lists/app_versions.txt
printf '%s\n' 192.0.2.7 192.0.2.58 > lists/blocked_ips.txt
printf '%s\n' '# weekly jobs' 'refresh dashboard' 'TODO check fuel invoices' '# ask mira first' 'send report #4' 'DONE load survey' 'TODO fix gate counts' > lists/tasks.txt
printf 'plate,lane\r\nKX12 ABC,1\r\nLM70 QRS,3\r\nPD19 TUV,2\r\n' > inbox/vehicles.csv
printf 'The boat was late and the cafe was shut.\nMy car was parked badly by the crew.\nI want a refund for booking B1017.\nReply to dara@example.org please.\n' > 'inbox/customer complaint.txt'
printf 'Lovely crossing on the Osprey.\nThanks from emil@example.com\n' > inbox/praise.txt
printf '{"berth": 2, "closed": \n' > inbox/berths.json

cat > reports/summary.md <<'E'
# Summer review

## Traffic
Passenger numbers rose 12% on the year.
The Puffin carried most, and the Puffin ran on time.

## Delays
Fog caused a delay on 2024-06-04.
Engine trouble delayed the Gannet on 2024-07-12.
TODO add the delay chart

## Revenue
Cafe sales grew 7% while car fares fell 3%.
See https://example.com/kpi and https://example.org/tides for more.
E
n=0
for m in jan feb mar apr may jun; do
  n=$((n + 1))
  {
    printf 'Monthly report: %s\nPassengers: %s\nCancellations: %s\n' "$m" "$((7000 + n * 1130))" "$((14 - n * 2))"
    if ((n < 3)); then echo 'Storm damage closed a berth.'; fi
    if ((n % 2 == 0)); then echo 'Skua was in dry dock.'; fi
    if ((n < 5)); then echo 'Approved by rosa'; fi
  } > "reports/$m.txt"
done
printf 'DRAFT\nFares rise in April.\nChildren travel at half price.\nBikes cost 4 euros.\n' > reports/drafts/pricing_v1.txt
printf 'DRAFT\nFares rise in May.\nChildren travel at half price.\nBikes cost 4 euros.\nDogs travel free.\n' > reports/drafts/pricing_v2.txt
printf 'SELECT route, SUM(passengers)\nFROM sailings\nGROUP BY route;\n' > queries/load.sql
printf -- '-- TODO exclude refunds\nSELECT SUM(fare)\nFROM bookings\nJOIN sailings USING (sailing_id);\n' > queries/revenue.sql
printf 'select * from crew where hours > 160;\n' > queries/overtime.sql
printf -- '-- run monthly\nDELETE FROM bookings WHERE fare = 0;\n' > queries/cleanup.sql
truncate -s 3M exports/tickets.parquet
truncate -s 1200K exports/tracks.bin
truncate -s 300K exports/board.pdf
head -n 6 data/sailings.csv > exports/sample.csv
: > exports/empty.csv

mkdir season2023
printf 'route,passengers\nR1,51200\nR2,18750\nR3,9400\n' > season2023/totals.csv
printf 'vessel,days\nSkua,41\nTern,6\n' > season2023/repairs.csv
printf 'Closed season, figures are final.\n' > season2023/notes.txt
tar -czf archives/season2023.tar.gz season2023
rm -r season2023
printf '07:00 Northquay\n11:30 Saltby\n' > winter.txt
printf '06:00 Northquay\n09:15 Saltby\n14:45 Kelp Bay\n' > summer.txt
zip -q -m archives/timetables.zip winter.txt summer.txt
printf 'year,adult\n2020,19\n2021,20\n2022,22\n' | xz > archives/old_fares.csv.xz
