#!/usr/bin/env bash
# A small web shop: code, configuration and data, in a git repository.
set -euo pipefail
umask 022

put() { mkdir -p "$(dirname "$1")"; cat > "$1"; }
blob() { printf '%s\n' "$1" | put "$1"; truncate -s "$2" "$1"; }
as() {
  export GIT_AUTHOR_NAME="$1" GIT_AUTHOR_EMAIL="$1@example.com" GIT_AUTHOR_DATE="$2T10:00:00Z"
  export GIT_COMMITTER_NAME="$1" GIT_COMMITTER_EMAIL="$1@example.com" GIT_COMMITTER_DATE="$2T10:00:00Z"
}
commit() { as "$1" "$2"; git add -A; git commit -q -m "$3"; }

git init -q -b main
git config user.name noor
git config user.email noor@example.com

put README.md <<'E'
# Teapot Shop

A small web shop for tea and teaware.

## Setup

Install requirements.txt, then run scripts/start.sh.
The shop listens on http://localhost:8000.

## Contact

Write to help@example.com. We recieve mail on weekdays.

Copyright 2023 Teapot Shop
E
put .gitignore <<'E'
.env
*.pyc
*.log
*.gz
*.bak
downloads/
backups/
dist/
.idea/
E
put requirements.txt <<'E'
flask==2.3.2
flask-cors==4.0.0
requests==2.31.0
requests-cache==1.1.0
sqlalchemy==2.0.19
redis==4.6.0
# celery==5.3.1
stripe==5.5.0
pillow
gunicorn==21.2.0
E
put requirements-dev.txt <<'E'
pytest==7.4.0
pytest-cov==4.1.0
black==23.7.0
requests==2.31.0
E
put pyproject.toml <<'E'
[project]
name = "teapot-shop"
version = "1.4.2"
requires-python = ">=3.9"

[tool.black]
line-length = 88

[tool.ruff]
line-length = 100
target-version = "py39"
E
put package.json <<'E'
{
  "name": "teapot-web",
  "version": "1.4.2",
  "private": true,
  "scripts": {
    "build": "vite build",
    "lint": "eslint web"
  },
  "dependencies": {
    "axios": "1.4.0",
    "jquery": "3.7.0",
    "lodash": "4.17.21"
  }
}
E
put docker-compose.yml <<'E'
services:
  web:
    image: teapot:1.4.2
    restart: always
    ports:
      - "8000:8000"
  db:
    image: postgres:14
    restart: always
  cache:
    image: redis:6
E
put .env.example <<'E'
DEBUG=false
PORT=8000
DB_HOST=
DB_PORT=5432
SECRET_KEY=
MAIL_FROM=
E
put config/app.yaml <<'E'
# Shop settings
currency: EUR
debug: true
log_level: info
page_size: 20
max_page_size: 100
# maintenance: true
server:
  host: localhost
  port: 8000
  workers: 4
database:
  host: localhost
  port: 5432
  pool_size: 5
countries:
  - DE
  - FR
  - NL
E
put config/staging.yaml <<'E'
currency: EUR
debug: true
log_level: debug
page_size: 10
base_url: http://staging.example.com
E
put config/production.yaml <<'E'
currency: EUR
debug: false
log_level: warning
page_size: 40
base_url: https://shop.example.com
E
put config/shop.ini <<'E'
[mail]
smtp_host = mail.example.com
smtp_port = 25
timeout = 30
;use_tls = yes

[payment]
provider = stripe
sandbox = yes
timeout = 60
retries = 3

[cache]
enabled = no
ttl = 300
E
put config/features.json <<'E'
{
  "wishlist": false,
  "reviews": true,
  "checkout": {
    "guest": true,
    "max_items": 25,
    "methods": [
      "card",
      "paypal",
      "invoice"
    ]
  },
  "shipping": {
    "free_over": 50,
    "carrier": "dhl"
  }
}
E
printf '%s\n' 203.0.113.7 203.0.113.77 198.51.100.23 192.0.2.14 198.51.100.23 192.0.2.200 | put config/blocklist.txt
printf '%s\n' shop.example.com example.com staging.example.com old.example.com localhost | put config/allowed_hosts.txt
put config/crontab.txt <<'E'
# nightly jobs
0 2 * * * scripts/backup.sh
30 3 * * * scripts/cleanup.sh
#0 8 * * 1 scripts/newsletter.sh
E
put app/cart.py <<'E'
import os
import json
from app.pricing import get_price, get_price_with_tax

MAX_ITEMS = 25
MAX_ITEMS_GUEST = 10


def total(cart):
    print("debug cart", cart)
    return sum(get_price(item) for item in cart)


def grand_total(cart):
    # TODO: add shipping
    subtotal = sum(get_price_with_tax(item) for item in cart)
    print("debug subtotal", subtotal)
    return subtotal


def is_full(cart, guest):
    return len(cart) >= (MAX_ITEMS_GUEST if guest else MAX_ITEMS)
E
put app/pricing.py <<'E'
TAX = 0.19
TAX_REDUCED = 0.07


def get_price(item):
    return item["price"] * item["qty"]


def get_price_with_tax(item):
    # FIXME: rounding
    rate = TAX_REDUCED if item["food"] else TAX
    return get_price(item) * (1 + rate)
E
put app/models.py <<'E'
class Order:
    def __init__(self, user, user_id):
        self.user = user
        self.user_id = user_id


class OrderItem:
    # TODO: validate qty
    def parent(self) -> Order:
        return self.owner
E
put sql/schema.sql <<'E'
-- shop schema
DROP TABLE IF EXISTS orders;
CREATE TABLE customers (id INT, name VARCHAR(50), email VARCHAR(50));
CREATE TABLE products (sku TEXT, title VARCHAR(50), price NUMERIC);
CREATE TABLE orders (id INT, customer_id INT, placed DATE);
CREATE TABLE orders_archive (id INT, customer_id INT, placed DATE);
-- CREATE INDEX idx_placed ON orders (placed);
E
put sql/seed.sql <<'E'
-- sample rows
INSERT INTO customers VALUES (1, 'test', 'test@example.com');
INSERT INTO products VALUES ('T1', 'Sencha', 8.50);
INSERT INTO products VALUES ('T2', 'Assam', 6.20);
DELETE FROM orders;
E
commit noor 2023-03-06 "Start the shop"
git tag v1.0

put app/server.py <<'E'
import logging
from flask import Flask
from app.cart import total, grand_total
from app.models import Order, OrderItem

app = Flask(__name__)
# logging.basicConfig(level=logging.INFO)
TIMEOUT = 30


@app.route("/health")
def health():
    return "ok"


@app.route("/checkout")
def checkout():
    breakpoint()
    return str(grand_total([]))
E
put tests/test_cart.py <<'E'
from app.cart import total


def test_empty():
    assert total([]) == 0
E
put web/cart.js <<'E'
var cart = [];
var cartCount = 0;
function addItem(item) {
  console.log("adding", item);
  cart.push(item);
  cartCount += 1;
}
function addItems(items) {
  console.log("adding many");
  items.forEach(addItem);
}
// TODO: keep between visits
E
put web/api.js <<'E'
const API_URL = "http://localhost:8000/api";
const IMG_URL = "http://localhost:8000/img";
const RETRIES = 2;
// const MOCK = true;
function load(path) {
  console.log("load", path);
  return fetch(API_URL + path);
}
function loadAll(paths) {
  return paths.map(load);
}
E
echo 'var a=1;function b(){return a}' | put web/vendor.min.js
printf '%s\n' '<title>Teapot Shop</title>' '<h1>Summer Sale</h1>' '<script src="cart.js"></script>' '<footer>Copyright 2023 Teapot Shop</footer>' | put web/index.html
printf '%s\n' 'body { color: #333333; }' 'h1 { color: #cc0000; }' '.sale { background: #cc0000; }' | put web/style.css
printf '%s\n' '#!/bin/sh' 'gunicorn app.server:app' | put scripts/start.sh
printf '%s\n' '#!/bin/sh' 'KEEP_DAYS=14' 'tar czf backups/data.tar.gz data' | put scripts/backup.sh
printf '%s\n' '#!/bin/sh' '# set -x' 'echo cleaning' | put scripts/cleanup.sh
chmod 755 scripts/start.sh
chmod 775 scripts/cleanup.sh
echo 'Logs are written here. Keep this file so that git keeps the folder.' | put logs/README.md
commit tomas 2023-11-20 "Add checkout and storefront"

put data/products.csv <<'E'
sku,title,category,price,stock
T1,Sencha,tea,8.50,120
T2,Assam,tea,6.20,85
T3,Matcha,tea,24.00,9
T4,Rooibos,tea,5.40,240
P1,Iron Teapot,pots,64.90,4
P2,Glass Teapot,pots,29.00,17
C1,Stone Cup,cups,11.50,0
C2,Travel Mug,cups,18.75,33
A1,Bamboo Whisk,tools,13.00,26
A2,Strainer,tools,3.90,61
E
put data/orders.csv <<'E'
id,date,customer,sku,qty,total,status
1001,2022-05-14,ines,T1,2,17.00,shipped
1002,2022-11-30,bram,P1,1,64.90,refunded
1003,2023-01-01,ines,T3,3,72.00,shipped
1004,2023-04-18,yuki,A2,12,46.80,cancelled
1005,2023-07-02,omar,T1,4,34.00,shipped
1006,2023-12-31,bram,C2,2,37.50,shipped
1007,2024-01-01,ines,P1,2,129.80,shipped
1008,2024-02-11,lena,T4,1,5.40,cancelled
1009,2024-03-01,yuki,T1,6,51.00,pending
1010,2024-03-22,ines,P2,1,29.00,pending
1011,2024-06-09,omar,T2,5,31.00,shipped
1012,2024-08-27,bram,A1,1,13.00,pending
E
printf '%s\t%s\t%s\t%s\t%s\n' name email country joined points ines ines@example.com DE 2021-09-03 940 bram bram@example.org NL 2022-02-17 1210 yuki yuki@example.com FR 2023-03-29 75 omar omar@example.net DE 2023-06-12 388 lena lena@example.org DE 2024-01-25 12 | put data/customers.tsv
put data/coupons.json <<'E'
[
  {"code": "WELCOME", "percent": 10, "uses": 412, "active": true, "expires": "2026-12-31"},
  {"code": "SUMMER", "percent": 20, "uses": 96, "active": true, "expires": "2024-08-31"},
  {"code": "XMAS", "percent": 15, "uses": 230, "active": false, "expires": "2023-12-26"},
  {"code": "STAFF", "percent": 40, "uses": 8, "active": false, "expires": "2025-06-30"}
]
E
printf '%s\n' yuki@example.com ines@example.com '' Bram@Example.org ann@example.com joann@example.com ines@example.com '' omar@example.net | put data/subscribers.txt
printf '%s\n' omar@example.net yuki@example.com | put data/unsubscribed.txt
printf 'sku,cost\r\nT1,4.10\r\nT2,2.90\r\nP1,31.00\r\n' | put data/supplier.csv
printf '%s\n' '- [x] order more matcha' '- [ ] renew the domain  ' '- [ ] photograph the cups' '' '- [x] fix the footer ' '- [ ] file the VAT return' | put TODO.md
n=100
for f in 2021/invoice-2021-10-05 2022/invoice-2022-11-30 2023/invoice-2023-01-01 2023/invoice-2023-12-31 2024/invoice-2024-01-01 2024/invoice-2024-06-09; do
  n=$((n + 137))
  blob "invoices/$f.pdf" "$((n * 10))"
done
for y in 2022 2023 2024; do
  printf 'quarter,revenue\nQ1,%s\nQ2,%s\nQ3,%s\nQ4,%s\n' "$((y - 900))" "$((y - 1300))" "$((y - 700))" "$((y * 2))" | put "reports/$y/sales.csv"
done
echo 'Draft: a good year for matcha.' | put reports/2023/draft.txt
blob images/teapot.jpg 180000
blob images/sencha.JPG 95000
blob images/logo.png 12000
blob images/logo-new.png 14500
ln -s config/production.yaml live.yaml
commit noor 2024-02-12 "Add data and invoices"
git tag v1.4
git branch old-theme
git checkout -q -b wishlist
echo 'WISHES = []' | put app/wishlist.py
commit pia 2024-04-03 "Sketch the wishlist"
git checkout -q main
echo 'footer { color: #777777; }' >> web/style.css
commit tomas 2024-05-21 "Fix footer colour"
echo 'h2 { color: #008800; }' >> web/style.css
as noor 2024-06-01
git stash push -q -m "green headings"
echo 'ROUND_TO = 2' >> app/pricing.py
git add app/pricing.py
echo '// retry later' >> web/api.js

put .env <<'E'
DEBUG=true
PORT=8000
DB_HOST=localhost
DB_PORT=5432
DB_NAME=shop_dev
SECRET_KEY=changeme
# CACHE_URL=redis://localhost:6379
MAIL_FROM=shop@example.com
LEGACY_CHECKOUT=1
E
sed 's/shop_dev/shop_old/' .env > .env.bak
sed 's/ttl = 300/ttl = 120/' config/shop.ini > config/shop.ini.bak
sed 's/page_size: 20/page_size: 12/' config/app.yaml > config/app.yaml.orig
head -n 9 data/products.csv | put backups/products.csv
head -n 8 data/orders.csv > backups/orders-2024-01-31.csv
head -n 11 data/orders.csv > backups/orders-2024-03-31.csv
head -n 7 data/orders.csv > backups/orders-2023-12-31.csv
git archive --format=tar v1.0 config sql | gzip -n > backups/site.tar.gz
put logs/access.log <<'E'
192.0.2.10 - - [01/Mar/2024:08:01:11 +0000] "GET / HTTP/1.1" 200 5120
192.0.2.10 - - [01/Mar/2024:08:02:40 +0000] "GET /products HTTP/1.1" 200 9404
203.0.113.7 - - [01/Mar/2024:09:15:02 +0000] "GET /admin HTTP/1.1" 403 150
198.51.100.4 - - [01/Mar/2024:12:30:19 +0000] "GET /products HTTP/1.1" 200 9410
192.0.2.10 - - [02/Mar/2024:10:05:55 +0000] "POST /cart HTTP/1.1" 200 310
192.0.2.10 - - [02/Mar/2024:10:06:30 +0000] "POST /checkout HTTP/1.1" 500 88
203.0.113.7 - - [02/Mar/2024:10:41:07 +0000] "GET /old-sale HTTP/1.1" 404 162
203.0.113.7 - - [02/Mar/2024:10:41:09 +0000] "GET /favicon.ico HTTP/1.1" 404 162
198.51.100.4 - - [02/Mar/2024:14:12:44 +0000] "GET /products HTTP/1.1" 200 9388
192.0.2.55 - - [02/Mar/2024:14:20:00 +0000] "GET /health HTTP/1.1" 200 2
192.0.2.10 - - [02/Mar/2024:18:47:21 +0000] "GET /products HTTP/1.1" 200 12044
198.51.100.4 - - [03/Mar/2024:07:33:18 +0000] "POST /cart HTTP/1.1" 200 322
203.0.113.7 - - [03/Mar/2024:10:09:51 +0000] "GET /old-sale HTTP/1.1" 404 162
192.0.2.10 - - [03/Mar/2024:11:58:03 +0000] "GET /products HTTP/1.1" 304 0
192.0.2.55 - - [03/Mar/2024:14:20:00 +0000] "GET /health HTTP/1.1" 200 2
198.51.100.9 - - [03/Mar/2024:21:26:37 +0000] "POST /cart HTTP/1.1" 500 88
E
put logs/app.log <<'E'
2024-02-27 08:00:01 INFO server started
2024-02-27 09:12:30 DEBUG cart loaded
2024-02-28 11:45:09 ERROR payment timed out
2024-02-29 13:02:51 WARNING stock low
2024-03-01 08:00:02 INFO server started
2024-03-01 10:20:14 ERROR mail refused
2024-03-02 10:06:30 ERROR payment timed out
2024-03-02 10:07:00 DEBUG cart loaded
2024-03-02 15:31:42 INFO order placed
2024-03-03 09:44:10 INFO order placed
2024-03-03 21:26:37 ERROR payment timed out
2024-03-04 07:18:25 INFO order placed
E
printf '%s\n' matcha teapot sencha matcha mug matcha teapot whisk matcha teapot mug | put logs/searches.log
: > logs/worker.log
printf '%s\n' '2023-12-30 10:00:00 ERROR disk full' '2023-12-31 10:00:00 INFO server started' | gzip -n > logs/app-2023.log.gz
blob downloads/label-printer.deb 2000000
blob downloads/promo.mp4.part 260000
blob downloads/catalog.pdf 120000
cp downloads/catalog.pdf 'downloads/catalog (1).pdf'
blob 'downloads/price list.xlsx' 42000
blob downloads/banner.png 150000
blob downloads/invoice-2024-08-27.pdf 8100
sed 's/8\.50/8.90/' data/products.csv > downloads/products-new.csv
: > downloads/export.tmp
blob app/__pycache__/cart.pyc 900
echo junk > images/.DS_Store
echo junk > downloads/.DS_Store
mkdir uploads invoices/2025
ln -s releases/1.3 current
chmod 600 .env.bak
chmod 666 data/subscribers.txt

n=40
while IFS= read -r f; do
  n=$((n + 1))
  touch -d "$((n < 55 ? n : n < 72 ? n + 12 : n + 35)) days ago" "$f"
done < <(find . -path ./.git -prune -o -type f -print | LC_ALL=C sort)
age() { touch -d "$1 days ago" "$2"; }
age 0 logs/access.log
age 2 logs/app.log
age 3 downloads/products-new.csv
age 4 web/api.js
age 5 app/pricing.py
age 11 downloads/banner.png
age 18 logs/searches.log
age 22 downloads/invoice-2024-08-27.pdf
age 230 backups/orders-2024-03-31.csv
age 290 backups/orders-2024-01-31.csv
age 320 backups/orders-2023-12-31.csv
age 420 downloads/label-printer.deb
age 500 logs/app-2023.log.gz
age 610 logs/README.md
