#!/usr/bin/env bash
# The office folder of a mountain lodge: bookings, stock, web site, scripts, logs, photos, notes and archives, under git.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
put() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
tsv() { put "$@"; sed -i 's/|/\t/g' "$1"; }
blob() { put "$1" "$1"; truncate -s "$2" "$1"; touch -d "$3 days ago" "$1"; }
commit() { git add -A; GIT_AUTHOR_DATE="$2T10:00:00Z" GIT_COMMITTER_DATE="$2T10:00:00Z" git commit -q --author="$1 <$1@example.com>" -m "$3"; }
mkdir -p bookings stock config site/css site/js scripts logs photos/{winter,summer,rooms} notes archive inbox outbox invoices tmp/cache
git init -q -b main --template=
git config user.name vreni
git config user.email vreni@example.com
git remote add origin https://git.example.com/lodge.git
put .gitignore logs/ photos/ archive/ inbox/ tmp/ invoices/ '*.bak'
put README.md '# Larch Ridge Lodge' '' 'Office files of the lodge at 2140 m.' '' '## Bookings' 'One row for each stay.' '## Contact' 'Write to desk@example.com.'
put bookings/bookings.csv id,guest,room,arrival,nights,total,status \
  101,anouk,Ibex,2025-01-10,3,360,paid 102,bruno,Marmot,2025-01-12,2,170,pending 103,chiara,Eagle,2025-01-18,7,1260,paid \
  104,dario,Dorm,2025-02-01,1,45,cancelled 105,elke,Ibex,2025-02-07,4,480,paid 106,farid,Chamois,2025-02-14,5,500,pending \
  107,anouk,Marmot,2025-02-20,2,170,paid 108,gwen,Eagle,2025-03-02,6,1080,cancelled 109,hugo,Dorm,2025-03-08,2,90,paid \
  110,ines,Ibex,2025-03-15,10,1200,pending 111,bruno,Dorm,2025-03-21,3,135,paid 112,jonas,Ibex,2025-04-04,1,120,paid
put bookings/guests.csv name,country,email,visits anouk,NL,anouk@example.org,6 bruno,CH,bruno@example.com,12 chiara,IT,chiara@example.org,2 dario,IT,,1 elke,DE,elke@example.com,4 farid,FR,farid@example.org,3 gwen,GB,,1 hugo,CH,hugo@example.com,9 ines,CH,ines@example.org,5
put bookings/waitlist.txt nora kemal pia nora lars otto kemal nora mila
put bookings/arrived.txt anouk bruno chiara elke hugo
put bookings/expected.txt anouk bruno chiara elke farid hugo ines
put bookings/rooms.json '[' '{"name":"Ibex","beds":2,"price":120,"floor":1,"balcony":true},' '{"name":"Marmot","beds":1,"price":85,"floor":1,"balcony":false},' '{"name":"Eagle","beds":4,"price":180,"floor":2,"balcony":true},' '{"name":"Chamois","beds":3,"price":100,"floor":2,"balcony":false},' '{"name":"Dorm","beds":12,"price":45,"floor":0,"balcony":false}' ']'
put config/lodge.json '{' '  "name": "Larch Ridge Lodge",' '  "altitude": 2140,' '  "open": true,' '  "contact": {"email": "desk@example.com", "radio": "channel 8"},' '  "checkin": "15:00",' '  "languages": ["de", "fr", "en"]' '}'
put config/heating.conf '# boiler settings' day_temp=21 night_temp=16 '' '# sauna' sauna_temp=85 sauna=off frost_guard=on '#eco_mode=on' pump_delay=210
commit vreni 2025-01-05 'Start the office folder'
tsv stock/pantry.tsv 'item|category|qty|price|supplier' 'flour|dry|40|1.2|mill' 'cheese|dairy|8|18.5|alp' 'milk|dairy|24|1.6|alp' 'coffee|drinks|5|22|valley' 'pasta|dry|60|2.1|mill' 'butter|dairy|0|9|alp' 'tea|drinks|10|6.5|valley' 'barley|dry|15|2.8|mill' 'cider|drinks|120|3.4|orchard'
put stock/rental.csv 'gear;size;count' 'snowshoes;M;14' 'helmet;L;6' 'sledge;S;9' 'poles;M;20'
put stock/orders.jsonl '{"id":1,"item":"cheese","qty":10,"delivered":true}' '{"id":2,"item":"firewood","qty":30,"delivered":false}' '{"id":3,"item":"coffee","qty":6,"delivered":true}' '{"id":4,"item":"butter","qty":12,"delivered":false}'
commit tobi 2025-01-20 'Add stock lists'
git tag v1.0
git branch old-menu
put site/index.html '<html>' '<title>Larch Ridge Lodge</title>' '<link href="css/style.css" rel="stylesheet">' '<h1>Welcome</h1>' '<p>Season 2024</p>' '<a href="http://example.org/weather">Weather</a>' '<!-- TODO add webcam -->' '</html>'
put site/rooms.html '<html>' '<title>Rooms</title>' '<p>Ibex 120 CHF</p>' '<p>Eagle 180 CHF</p>' '<p>Sauna included, season 2024</p>' '</html>'
put site/contact.html '<html>' '<title>Contact</title>' '<p>desk@example.com</p>' '<a href="https://example.com/map">Map</a>' '</html>'
put site/css/style.css 'body { color: #333333; }' 'h1 { color: #2a6f4e; }' 'a { color: #2a6f4e; }'
put site/js/booking.js 'const season = 2024;' 'console.log("loaded");' '// TODO check dates' 'function total(n, p) { return n * p; }'
commit sanna 2025-02-03 'Add the web site'
put scripts/backup.sh '#!/bin/sh' '# Saves the bookings' 'tar -czf archive/bookings.tar.gz bookings'
put scripts/snow.sh '#!/bin/sh' 'tail -n 1 logs/snow.log'
put scripts/invoice.py 'import csv' '# TODO tourist tax' 'def total(nights: int, price: int) -> int:' '    return nights * price'
chmod 755 scripts/backup.sh
commit tobi 2025-02-17 'Add backup and invoice scripts'
put notes/todo.txt 'fix sauna door' 'DONE order firewood' 'call the cable car office' '' 'URGENT clear the roof' 'DONE wash blankets' 'paint the Dorm' '' 'ask tobi if the fence is DONE'
put notes/menu.txt 'Barley soup 9' 'Cheese fondue 28' 'Rosti with egg 19' 'Tomato soup 8' 'Pasta with cheese 17' 'Apple strudel 7'
put notes/rules.md '# House rules' 'Quiet after 22:00.' 'No boots upstairs.' 'Dogs sleep in the hut.' '## Sauna' 'The sauna shuts at 21:00.' 'The shuttle stops at the hut.'
put notes/trails.txt 'lake loop: easy: 4 km' 'north ridge: hard: 12 km' 'glacier view: hard: 9 km' 'larch walk: easy: 2 km' 'saddle: medium: 7 km'
put notes/tips.txt 12 5 40 8 100 25
put notes/handover.txt 'Keys are in the drawer.  ' 'Boiler was reset twice.' 'Guest in Eagle wants tea. ' 'Avalanche level is 3.'
commit vreni 2025-03-01 'Add notes and menu'
git tag v1.1
git checkout -q -b summer-prices
sed -i 's/120 CHF/95 CHF/' site/rooms.html
commit sanna 2025-03-05 'Lower prices for summer'
git checkout -q -b webcam main
put site/webcam.html '<html><title>Webcam</title></html>'
commit tobi 2025-03-08 'Add webcam page'
git checkout -q main
echo 'Breakfast is at 07:00.' >> notes/rules.md
commit sanna 2025-03-12 'Fix missing breakfast time'
echo 'p { margin: 1em; }' >> site/css/style.css
GIT_AUTHOR_DATE=2025-03-14T10:00:00Z GIT_COMMITTER_DATE=2025-03-14T10:00:00Z git stash push -q -m 'wider margins'
echo 'Plum cake 6' >> notes/menu.txt
echo 'quirin' >> bookings/waitlist.txt
echo 'crampons;L;4' >> stock/rental.csv
git add stock/rental.csv
put 'notes/staff meeting.txt' 'Present: vreni, tobi, sanna' 'Buy a new snow blower.' 'SAUNA needs a service.'
put logs/access.log '192.0.2.1 GET /index.html 200 5120' '192.0.2.7 GET /rooms.html 200 2048' '192.0.2.1 GET /webcam.html 404 150' '192.0.2.15 POST /book 500 90' '192.0.2.1 GET /index.html 200 5120' '192.0.2.7 POST /book 200 404' '192.0.2.9 GET /menu.pdf 404 150' '192.0.2.1 GET /contact.html 200 900' '192.0.2.7 GET /index.html 200 5120'
put logs/boiler.log '2025-03-01 05:00 INFO burner on' '2025-03-01 06:10 WARN pressure low' '2025-03-01 06:30 ERROR pump stalled' '2025-03-01 07:00 INFO reset' '2025-03-02 05:00 DEBUG valve 3 open' '2025-03-02 05:05 INFO burner on' '2025-03-02 09:40 ERROR flame lost' '2025-03-02 10:00 INFO reset' '2025-03-03 04:00 DEBUG valve 1 open' '2025-03-03 04:20 WARN pellets low' '2025-03-03 08:00 ERROR pump stalled' '2025-03-03 09:00 INFO burner off'
put logs/snow.log '2025-03-01 95' '2025-03-02 110' '2025-03-03 142' '2025-03-04 130' '2025-03-05 88'
put logs/boiler.log.1 '2025-02-10 05:00 ERROR sensor lost' '2025-02-10 06:00 INFO reset'
put logs/generator.log 'started' 'fuel low' 'stopped'
put logs/access-feb.log '192.0.2.4 GET /index.html 200 5000' '192.0.2.5 GET /old.html 404 150'
gzip -n logs/access-feb.log
: > logs/alarm.log
touch -d '45 days ago' logs/boiler.log.1 logs/access-feb.log.gz logs/generator.log
blob photos/winter/summit.jpg 1200K 20
blob photos/winter/terrace.jpg 300K 3
blob photos/winter/sledge.JPG 150K 50
blob photos/summer/lake.jpg 600K 200
blob photos/summer/cows.png 80K 190
blob photos/summer/meadow.jpeg 40K 420
blob photos/rooms/ibex.jpg 220K 100
blob photos/rooms/eagle.png 60K 101
blob photos/rooms/Thumbs.db 2K 102
blob invoices/2024-11-wood.pdf 12K 120
blob invoices/2024-12-cheese.pdf 9K 95
blob invoices/2025-01-laundry.pdf 14K 40
blob invoices/2025-02-cheese.pdf 7K 12
blob invoices/2025-03-draft.pdf 3K 2
blob 'inbox/trail map.pdf' 110K 5
blob inbox/scan.png 30K 15
blob tmp/upload.tmp 4K 10
blob tmp/print.tmp 1K 0
blob tmp/cache/page.tmp 2K 25
put tmp/keep.txt 'safe key is with vreni'
printf 'name,nights\r\nruedi,2\r\nsilja,4\r\n' > inbox/group.csv
put inbox/menu.txt 'Goulash 21' 'Nut tart 6'
touch -d '60 days ago' inbox/menu.txt
: > inbox/untitled.txt
put notes/todo.txt.bak 'fix sauna door'
put config/heating.conf.bak day_temp=20 night_temp=15
chmod 666 config/heating.conf.bak
ln -s bookings/bookings.csv current.csv
mkdir season2024
put season2024/stays.csv guest,nights ueli,3 vera,5
put season2024/report.txt 'A good year: 4100 nights.'
tar --mtime=2025-01-01 -czf archive/season2024.tar.gz season2024
rm -r season2024
put flyer.txt 'Come up for fondue night.'
put prices.txt 'Dorm 40' 'Ibex 110'
zip -qm archive/print.zip flyer.txt prices.txt
put archive/guestbook.txt 'Lovely view.' 'Best fondue ever.' 'Cold showers.'
xz archive/guestbook.txt
