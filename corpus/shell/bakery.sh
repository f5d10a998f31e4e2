#!/usr/bin/env bash
# A small bakery's web shop and bookkeeping: code, logs, tables, photos, archives and a git repository.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

mkdir -p shop/{templates,static,tests} config data books/{invoices,receipts} recipes notes logs/old \
  photos/{breads,cakes,drafts} backups scripts inbox tmp/cache exports
put() { local path=$1; shift; printf '%s\n' "$@" > "$path"; }
tabs() { tr '|' '\t' > "$1"; }
as() { local who=$1 when="$2T09:00:00Z"; shift 2
  GIT_AUTHOR_NAME=$who GIT_AUTHOR_EMAIL=$who@example.com GIT_AUTHOR_DATE=$when GIT_COMMITTER_DATE=$when git "$@"; }
commit() { local who=$1 day=$2 subject=$3; shift 3; git add -- "$@"; as "$who" "$day" commit -qm "$subject"; }

put README.md '# Crumb Corner' '' 'Web shop and books of the bakery.' '' '## Running' 'Start shop/app.py.' '' '## Backups' 'Run scripts/backup.sh each night.' '' '## Contact' 'hello@example.com'
put .gitignore logs/ photos/ backups/ tmp/ inbox/ exports/ .env '*.pyc'
put .env SHOP_PORT=8080 CURRENCY=EUR MAIL_HOST=mail.example.com
put shop/app.py 'import json' 'import os' 'from cart import total' '' 'DEBUG = True' '' 'def index() -> str:' '    # TODO: cache the menu' '    return "menu"' '' 'def checkout(items: list[float]) -> float:' '    print("checkout")' '    return total(items)'
put shop/cart.py 'from tax import VAT_RATE' '' 'def subtotal(items: list[float]) -> float:' '    return sum(items)' '' 'def total(items: list[float]) -> float:' '    # FIXME: round to cents' '    return subtotal(items) * (1 + VAT_RATE)'
put shop/tax.py 'VAT_RATE = 0.07' '' 'def vat(net: float) -> float:' '    return net * VAT_RATE'
put shop/mailer.py 'import smtplib' 'import os' '' 'SENDER = "orders@example.com"' '' 'def send(to: str) -> None:' '    # TODO: retry on timeout' '    print(to)'
put shop/tests/test_cart.py 'from cart import total' '' 'def test_empty():' '    # TODO: cover coupons' '    assert total([]) == 0'
put shop/tests/test_tax.py 'from tax import vat' '' 'def test_zero():' '    assert vat(0) == 0'
put shop/templates/index.html '<title>Crumb Corner</title>' '<h1>Fresh today</h1>' '<a href="http://example.com/menu">Menu</a>' '<footer>2024 Crumb Corner</footer>'
put shop/templates/cart.html '<title>Your basket</title>' '<img src="basket.png">' '<footer>2024 Crumb Corner</footer>'
put shop/templates/contact.html '<title>Contact</title>' '<a href="https://example.org/map">Map</a>' '<p>hello@example.com</p>'
put shop/static/style.css 'body { color: #332211; }' 'h1 { color: #aa5500; }' '.sale { color: #cc0000; }' 'a { color: #aa5500; }'
put shop/static/cart.js '// TODO: show a spinner' 'const basket = [];' 'console.log(basket);'
put config/shop.ini '# Shop settings' '[server]' 'port=8080' 'debug=true' '' '# Delivery' '[delivery]' 'fee=3.50' 'radius_km=8'
put config/shop.ini.bak '# Shop settings' '[server]' 'port=8000' 'debug=true' '' '# Delivery' '[delivery]' 'fee=3.00' 'radius_km=8'
put config/settings.json '{"name":"Crumb Corner","currency":"EUR","delivery":{"fee":3.5,"free_over":30,"zones":["north","centre","harbour"]},"hours":{"mon":"closed","tue":"7-18","sat":"7-14","sun":"8-12"},"maintenance":false}'
put data/products.json '[' \
  '{"sku":"B01","name":"sourdough","category":"bread","price":5.5,"stock":14,"vegan":true,"allergens":["gluten"]},' \
  '{"sku":"B02","name":"baguette","category":"bread","price":2.4,"stock":30,"vegan":true,"allergens":["gluten"]},' \
  '{"sku":"B03","name":"rye loaf","category":"bread","price":5,"stock":0,"vegan":true,"allergens":["gluten","sesame"]},' \
  '{"sku":"P01","name":"croissant","category":"pastry","price":1.9,"stock":42,"vegan":false,"allergens":["gluten","milk"]},' \
  '{"sku":"P02","name":"macaron","category":"pastry","price":2.2,"stock":8,"vegan":false,"allergens":["nuts","egg"]},' \
  '{"sku":"C01","name":"carrot cake","category":"cake","price":24,"stock":3,"vegan":false,"allergens":["gluten","nuts","egg"]},' \
  '{"sku":"C02","name":"cheesecake","category":"cake","price":28,"stock":0,"vegan":false,"allergens":["milk","egg"]},' \
  '{"sku":"D01","name":"lemonade","category":"drink","price":3,"stock":20,"vegan":true,"allergens":[]}' ']'
put data/coupons.json '[{"code":"SPRING10","percent":10,"active":true,"expires":"2025-05-31"},{"code":"XMAS20","percent":20,"active":false,"expires":"2024-12-26"},{"code":"STAFF","percent":30,"active":true,"expires":null}]'
put data/reviews.jsonl '{"user":"ada","sku":"B01","stars":5,"text":"great crust"}' '{"user":"ben","sku":"P01","stars":2,"text":"a bit dry"}' '{"user":"cleo","sku":"B01","stars":4,"text":"good"}' '{"user":"dev","sku":"C01","stars":1,"text":"came late"}' '{"user":"ada","sku":"P02","stars":3,"text":"too sweet"}'
put data/orders.csv id,date,customer,product,qty,total,status \
  1001,2025-01-07,ada,sourdough,2,11.00,paid 1002,2025-01-11,ben,croissant,12,22.80,paid 1003,2025-01-18,cleo,cheesecake,1,28.00,refunded \
  1004,2025-01-25,ada,baguette,3,7.20,unpaid 1005,2025-02-01,dev,sourdough,20,110.00,paid 1006,2025-02-08,adam,macaron,10,22.00,paid \
  1007,2025-02-14,ben,cheesecake,2,56.00,unpaid 1008,2025-02-22,eli,croissant,5,9.50,cancelled 1009,2025-03-01,ada,croissant,6,11.40,paid \
  1010,2025-03-08,cleo,sourdough,1,5.50,paid 1011,2025-03-15,dev,baguette,25,60.00,unpaid 1012,2025-03-22,ada,croissant,4,7.60,paid
put data/customers.csv name,email,city,points ada,ada@example.com,Leeds,120 ben,ben@example.org,York,45 cleo,,Leeds,80 dev,dev@example.com,Hull,300 adam,adam@example.org,York,9 eli,,Hull,0 fay,fay@example.com,Leeds,100
printf '%s\n' 'ingredient|kg|minimum|supplier' 'flour|120|50|millhouse' 'butter|8|15|dairyco' 'sugar|35|20|sweetco' 'yeast|2|3|millhouse' 'almonds|6|6|nutbarn' 'cream|11|5|dairyco' 'salt|9|2|millhouse' | tabs data/stock.tsv
printf '%s\n' 'name|day|hours|rate' 'mara|tue|8|15' 'otto|tue|6|13' 'mara|sat|7|15' 'ines|sat|5|14' 'otto|sun|4|13' 'ines|wed|9|14' | tabs books/shifts.tsv
put books/expenses.csv date,vendor,category,amount 2025-01-02,landlord,rent,900.00 2025-01-09,millhouse,ingredients,240.50 2025-01-20,gridco,power,185.25 2025-02-02,landlord,rent,950.00 2025-02-11,dairyco,ingredients,132.75 2025-02-19,boxit,packaging,48.00 2025-03-05,millhouse,ingredients,1010.00 2025-03-12,fixit,repairs,75.50
put books/bank.csv 'date;text;amount' '2025-03-01;card sales;640.20' '2025-03-02;rent;-950.00' '2025-03-04;web sales;212.40' '2025-03-06;flour;-310.00' '2025-03-09;fees;-12.50'
put books/till.txt 412 388 97 1020 455 610 530
n=0
for who in ada ben cleo dev adam eli; do
  n=$((n + 1)); state=PAID; if ((n % 3 == 1)); then state=UNPAID; fi
  put "books/invoices/inv-00$n.txt" "Invoice 00$n" "Customer: $who" "Total: $((n * 17))" "Status: $state"
done
for name in 2024-11-flour 2024-12-boxes 2025-01-flour 2025-02-butter; do put "books/receipts/$name.pdf" '%PDF-1.4' "% $name"; done
put recipes/sourdough.md '# Sourdough' '' '## Ingredients' '- 500 g flour' '- 350 g water' '- 10 g salt' '' '## Method' 'Rest overnight.' 'Bake at 240 C.'
put recipes/croissant.md '# Croissant' '' '## Ingredients' '- 500 g flour' '- 280 g butter' '- 140 g milk' '- 10 g yeast' '' '## Method' 'Fold the butter in, then chill the butter layers.' 'Bake at 200 C.'
put recipes/macaron.md '# Macaron' '' '## Ingredients' '- 100 g almonds' '- 2 egg whites' '' '## Method' 'Bake at 150 C.'
put recipes/scones.md '# Scones' '' '## Ingredients' '- 300 g flour' '- 200 g buttermilk' '- 1 egg' '' '## Method' 'Bake at 220 C.'
put notes/todo.txt '[ ] order flour' '[x] clean the oven' '[ ] call the accountant' '' '[x] print labels' '[ ] fix the doorbell' '' '[ ] plan easter menu'
put notes/newsletter.txt fay@example.com ada@example.com ben@example.org ada@example.com gus@example.org dev@example.com ben@example.org hana@example.com
put notes/unsubscribed.txt gus@example.org dev@example.com ivo@example.com
put notes/menu.txt sourdough baguette 'rye loaf' croissant macaron 'carrot cake' cheesecake lemonade
put notes/prices.txt 5.50 2.40 5.00 1.90 2.20 24.00 28.00 3.00
put notes/sign.txt 'Welcome to  our   bakery  ' 'We recieve fresh flour daily ' 'Order today and recieve a free roll' 'Closed on Monday'
put scripts/backup.sh '#!/bin/sh' 'tar czf backups/books.tar.gz books'
put scripts/deploy.sh '#!/bin/sh' 'echo deploying'
put scripts/report.sh '#!/bin/bash' 'wc -l data/orders.csv'
chmod 755 scripts/backup.sh scripts/deploy.sh

ips=(192.0.2.10 192.0.2.1 198.51.100.7 192.0.2.10 203.0.113.5 192.0.2.10 198.51.100.7)
paths=(/ /menu /cart /menu /checkout /old-menu /menu / /admin)
for ((i = 0; i < 40; i++)); do
  path=${paths[i % 9]} method=GET code=200
  case $path in /old-menu) code=404 ;; /admin) code=403 ;; /checkout) method=POST; if ((i % 2)); then code=500; fi ;; esac
  printf '%s - - [14/Mar/2025:%02d:%02d:00 +0000] "%s %s HTTP/1.1" %d %d\n' "${ips[i % 7]}" $((7 + i / 8)) $((i % 8 * 7)) "$method" "$path" "$code" $((404 + i * 48))
done > logs/access.log
put logs/app.log '2025-03-13 06:00:01 INFO shop started' '2025-03-13 07:12:09 DEBUG cache warm' '2025-03-13 08:30:44 WARN stock low: butter' '2025-03-13 09:02:13 ERROR payment timeout order=1007' '2025-03-13 09:02:20 INFO retry after ERROR order=1007' '2025-03-14 06:00:02 INFO shop started' '2025-03-14 08:15:37 ERROR mail refused order=1009' '2025-03-14 10:41:00 DEBUG cart saved' '2025-03-14 11:05:18 WARN slow page /menu' '2025-03-15 06:00:03 INFO shop started' '2025-03-15 09:47:52 ERROR card declined order=1011' '2025-03-15 12:20:31 ERROR payment Timeout order=1011' '2025-03-15 18:00:00 INFO shop stopped'
put logs/oven.log '04:00 deck1 180' '04:30 deck2 95' '05:00 deck1 240' '05:30 deck2 230' '06:00 deck1 255' '06:30 deck2 210'
: > logs/mail.log
put logs/old/app-jan.log '2025-01-05 06:00:00 INFO shop started' '2025-01-05 07:10:00 ERROR disk full'
put logs/old/app-feb.log '2025-02-03 06:00:00 INFO shop started' '2025-02-03 09:00:00 WARN stock low: yeast'
printf '%s\n' '2024-12-23 06:00:00 INFO shop started' '2024-12-23 10:00:00 ERROR queue full' '2024-12-24 11:00:00 ERROR payment timeout' '2024-12-24 14:00:00 INFO shop stopped' | gzip -n > logs/old/app-dec.log.gz
truncate -s 2300K photos/breads/sourdough.jpg
truncate -s 700K photos/breads/baguette.jpg
truncate -s 320K photos/breads/rye.JPG
truncate -s 3200K photos/cakes/wedding.jpg
truncate -s 450K 'photos/cakes/carrot cake.jpg'
truncate -s 1200K photos/cakes/cheesecake.png
truncate -s 90K photos/drafts/window.jpeg
truncate -s 150K photos/drafts/blurry.jpg
truncate -s 12K photos/logo.png
truncate -s 30K photos/front.jpg
put photos/.DS_Store finder; put photos/cakes/.DS_Store finder
printf 'item,price\r\nflour,0.80\r\nyeast,4.10\r\n' > 'inbox/price list.csv'
put 'inbox/wedding order.txt' 'Three tiers, lemon, no nuts.' 'Pick up on Saturday.'
cp books/receipts/2025-01-flour.pdf inbox/scan.pdf
put tmp/cart-1.tmp one; put tmp/cart-2.tmp two; put tmp/keep.tmp keep; put tmp/shop.pid 4242
put tmp/cache/menu.tmp menu; put tmp/cache/app.pyc compiled; : > tmp/shop.lock
chmod 666 tmp/shop.pid
ln -s logs/app.log latest.log
ln -s ../backups/gone.tar tmp/last-backup

pack=(--sort=name --mtime=2025-01-01 --owner=0 --group=0)
mkdir -p stage/2024
put stage/2024/sales.csv month,total oct,8100 nov,8900 dec,12400
put stage/2024/costs.csv month,total oct,6000 nov,6300 dec,7900
put stage/2024/summary.txt 'A good year.'
put stage/flyer.txt 'Easter buns, three for two.'; put stage/labels.csv name,price bun,1.50; put stage/banner.png banner
touch -d 2025-01-01 stage/flyer.txt stage/labels.csv stage/banner.png
tar "${pack[@]}" -C stage -czf backups/books-2024.tar.gz 2024
tar "${pack[@]}" -cJf backups/site.tar.xz shop/templates shop/static
tar "${pack[@]}" -cf backups/recipes.tar recipes
(cd stage && zip -qX ../inbox/easter.zip flyer.txt labels.csv banner.png)
printf '%s\n' 'CREATE TABLE orders (id int);' 'INSERT INTO orders VALUES (1);' 'INSERT INTO orders VALUES (2);' | xz > backups/shop.sql.xz
rm -r stage

git init -q -b main --template=
git config user.name mara; git config user.email mara@example.com
git remote add origin https://example.com/bakery/shop.git
put notes/fax.txt 'Fax orders by noon.'
commit mara 2025-01-06 'Start the shop' README.md .gitignore shop
commit otto 2025-01-15 'Add recipes and notes' recipes notes
git tag v1.0
commit ines 2025-02-03 'Add the books' books data
commit mara 2025-02-12 'Add settings and scripts' config scripts
git branch old-layout
put shop/tax.py 'VAT_RATE = 0.09' '' 'def vat(net: float) -> float:' '    return net * VAT_RATE'
commit ines 2025-02-20 'Fix the VAT rate' shop/tax.py
as mara 2025-02-21 tag -a v1.1 -m 'February release'
git switch -qc easter-menu
put recipes/buns.md '# Hot cross buns'; commit otto 2025-03-01 'Add hot cross buns' recipes
echo 'hot cross bun' >> notes/menu.txt; commit otto 2025-03-02 'Put buns on the menu' notes
git switch -qc gift-cards main
put shop/gifts.py 'AMOUNTS = [10, 25]'; commit mara 2025-03-04 'Sketch gift cards' shop
git switch -q main
rm notes/fax.txt; commit otto 2025-03-06 'Drop fax orders' notes
echo 'footer { margin: 2em; }' >> shop/static/style.css; commit mara 2025-03-10 'Fix the footer margin' shop
echo '.banner { display: block; }' >> shop/static/style.css; as mara 2025-03-11 stash push -qm 'spring banner'
echo 'Ask for the daily special.' >> README.md; git add README.md
echo '[ ] renew the insurance' >> notes/todo.txt
echo '# Coupons go here.' >> shop/cart.py
put notes/ideas.txt 'pizza friday' 'baking class'

find . -path ./.git -prune -o -type f -exec touch -d '12 days ago' {} +
touch -d '100 days ago' logs/old/app-dec.log.gz backups/books-2024.tar.gz books/receipts/2024-*
touch -d '65 days ago' logs/old/app-jan.log backups/recipes.tar photos/drafts/*
touch -d '40 days ago' backups/site.tar.xz tmp/cart-1.tmp
touch -d '20 days ago' logs/old/app-feb.log inbox/easter.zip
touch -d '9 days ago' 'inbox/price list.csv'
touch -d '4 days ago' backups/shop.sql.xz photos/cakes/wedding.jpg inbox/scan.pdf
touch -d '5 hours ago' logs/app.log notes/todo.txt 'inbox/wedding order.txt'
touch -d '20 minutes ago' logs/access.log shop/cart.py
git update-index -q --refresh || true
