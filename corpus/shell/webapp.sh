#!/usr/bin/env bash
# Builds a web developer's project in the current directory.
set -euo pipefail
umask 022

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }

mkdir -p api/{routes,tests,migrations,__pycache__} src/{components,styles} public/{img,fonts} \
  node_modules/{padder,tinydate/lib,.bin} docs logs/old exports config scripts dist backups uploads tmp/cache

put README.md '# Plantshop' '' 'A small shop for house plants.' '' '## Install' '' 'Run npm install, then scripts/setup.sh.' '' '## Usage' '' 'Open http://localhost:3000 in a browser.' 'The API listens on http://localhost:8000.' '' '## Licence' '' 'MIT'
put CHANGELOG.md '# Changelog' '' '## 1.4.2' '- Fix cart total' '- Fix login redirect' '' '## 1.4.0' '- Add coupons' '' '## 1.3.0' '- Add search' '- Remove legacy checkout'
put .env '# local settings' 'DEBUG=true' 'PORT=8000' 'DB_HOST=localhost' 'DB_NAME=plantshop' '' 'CACHE_TTL=300' 'MAIL_FROM=shop@example.com'
put .env.example 'DEBUG=false' 'PORT=8000' 'DB_HOST=' 'DB_NAME=' 'LOG_LEVEL=info'
put .editorconfig 'root = true' '[*]' 'indent_size = 2'
put .nvmrc '20.11.0'
put requirements.txt 'flask==3.0.2' 'sqlalchemy==2.0.27' 'requests>=2.31' 'gunicorn==21.2.0' 'redis' 'celery==5.3.6'
put requirements-dev.txt 'pytest==8.0.1' 'flask==3.0.2' 'ruff' 'requests>=2.31'
put Dockerfile 'FROM python:3.12-slim' 'WORKDIR /app' 'COPY . .' 'RUN pip install -r requirements.txt' 'EXPOSE 8000' 'CMD ["gunicorn", "api.app:app"]'
put todo.txt 'fix cart rounding' 'write api docs' '' 'upgrade react' 'DONE add coupons' 'fix cart rounding' '' 'compress hero image' 'DONE rotate logs' 'Check mobile menu'
cat > package.json <<'E'
{
  "name": "plantshop",
  "version": "1.4.2",
  "private": true,
  "scripts": {"dev": "vite", "build": "vite build", "test": "vitest run", "lint": "eslint src"},
  "dependencies": {"react": "^18.2.0", "padder": "1.3.0", "tinydate": "^2.0.1"},
  "devDependencies": {"vite": "^5.1.0", "eslint": "^8.57.0", "vitest": "^1.3.0"},
  "engines": {"node": ">=20"}
}
E
: > api/__init__.py
put api/app.py 'import os' 'from flask import Flask' 'from api.routes import cart, users' '' 'DEBUG = True' 'app = Flask(__name__)' '' '' 'def create_app():' '    # TODO: read the port from the environment' '    print("starting")' '    return app' '' '' 'def health():' '    return {"ok": True, "host": os.getenv("DB_HOST", "localhost")}'
put api/models.py 'import datetime' '' '' 'class User:' '    table = "users"' '' '' 'class Product:' '    table = "products"  ' '' '' 'class Order:' '    # FIXME: totals lose a cent' '    created = datetime.date.today()'
put api/utils.py 'import os' 'import re' '' 'def slugify(text):' $'\treturn re.sub(r"[^a-z0-9]+", "-", text.lower())' '' 'def get_user(user_id):' $'\treturn {"id": user_id, "home": os.getcwd()}'
put api/routes/users.py 'from api.utils import get_user' '' '@bp.route("/api/users")' 'def list_users():' '    return [get_user(1)]' '' '@bp.route("/api/login")' 'def login():' '    # TODO: rate limit' '    return get_user(2)'
put api/routes/cart.py 'import requests' '' '@bp.route("/api/cart")' 'def show_cart():' '    print("cart")' '    return requests.get("http://localhost:9000/prices", timeout=5).json()  # deprecated price service'
put api/tests/test_users.py 'import pytest' '' 'def test_login():' '    assert login()' '' 'def test_list_users():' '    assert list_users()'
put api/tests/test_cart.py 'def test_empty_cart():' '    assert show_cart() == []'
put api/migrations/001_init.sql 'CREATE TABLE users (id int, email text);' 'CREATE TABLE products (id int, name text);'
put api/migrations/002_orders.sql '-- orders' 'CREATE TABLE orders (id int, total numeric);'
put api/migrations/003_coupons.sql 'ALTER TABLE orders ADD coupon text;' 'DROP TABLE legacy_cart;'
truncate -s 2300 api/__pycache__/app.cpython-312.pyc
truncate -s 1700 api/__pycache__/models.cpython-312.pyc
put src/index.js "import React from 'react';" "import { fetchCart } from './client.js';" '' "console.log('boot');" 'var retries = 3;' 'fetchCart(retries);'
put src/client.js "const API_URL = 'http://localhost:8000';" '' '// TODO: handle errors' 'export function fetchCart() {' "  console.log('fetching');" "  return fetch(API_URL + '/api/cart');" '}'
put src/helpers.js 'export function formatPrice(n) {' '  debugger;' '  return n.toFixed(2);' '}'
put src/helpers.test.js "test('formats', () => {" "  expect(formatPrice(1)).toBe('1.00');" '});'
put src/client.js.bak "const API_URL = 'http://localhost:5000';"
put src/components/Header.jsx 'export default function Header() {' '  return <h1 className="title">Plantshop</h1>;' '}'
put src/components/Cart.jsx "import { useState } from 'react';" '' 'export default function Cart() {' '  const [items] = useState([]); // todo: persist' '  return <ul className="cart">{items}</ul>;' '}'
put src/components/Footer.jsx 'export default function Footer() {' '  return <p>Copyright 2023 Plantshop</p>;' '}'
put src/styles/main.css 'body { color: #222222; background: #ffffff; }' '.title { color: #2e8b57 !important; }' '' '.cart { border: 1px solid #2e8b57; }'
put src/styles/theme.scss '.dark { background: #101418; }' '.sale { color: #ff6600; }'
put public/index.html '<!doctype html>' '<html>' '<head><title>Plantshop</title>' '<link href="/main.css" rel="stylesheet"></head>' '<body><a href="/about.html">About</a>' '<script src="/bundle.js"></script></body>' '</html>'
put public/about.htm '<h1>About us</h1>' '<p>Copyright 2023 Plantshop</p>'
put public/robots.txt 'User-agent: *' 'Disallow: /admin'
truncate -s 720K public/img/hero.jpg
truncate -s 46K public/img/logo.png
truncate -s 210K public/img/Banner.PNG
truncate -s 130K public/img/fern.jpeg
put public/img/cart.svg '<svg width="24" height="24"></svg>'
truncate -s 64K public/fonts/inter.woff2
put node_modules/padder/index.js '// TODO: unicode' 'module.exports = (s, n) => s.padStart(n);'
put node_modules/padder/package.json '{"name": "padder", "version": "1.3.0", "license": "MIT"}'
put node_modules/padder/README.md '# padder'
put node_modules/tinydate/lib/index.js "console.log('tinydate');" 'module.exports = () => new Date();'
put node_modules/tinydate/package.json '{"name": "tinydate", "version": "2.0.1", "license": "ISC"}'
put docs/api.md '# API' '' '## GET /api/users' 'Lists users.' '' '## GET /api/cart' 'You recieve the cart as JSON.' '' '## POST /api/login' 'Deprecated, see https://example.com/auth for more.'
put docs/deploy.md '# Deploy' '' '1. Build the bundle' '2. Copy it to staging' '3. Restart nginx' '' '' '' 'See https://example.com/runbook when you recieve an alert.'
put 'docs/meeting notes.txt' 'Sprint review' 'Checkout is slow on mobile' 'Ask design@example.com for new icons' 'Tell ops@example.com about the staging disk'
printf 'Windows setup\r\nInstall node\r\nInstall python\r\n' > docs/windows.txt
cat > logs/access.log <<'E'
192.0.2.10 - - [11/Mar/2024:08:01:12 +0000] "GET / HTTP/1.1" 200 5120
192.0.2.10 - - [11/Mar/2024:08:01:13 +0000] "GET /img/hero.jpg HTTP/1.1" 200 839680
198.51.100.7 - mika [11/Mar/2024:08:15:40 +0000] "POST /api/login HTTP/1.1" 200 312
203.0.113.5 - - [11/Mar/2024:09:02:01 +0000] "GET /admin HTTP/1.1" 403 150
203.0.113.5 - - [11/Mar/2024:09:02:04 +0000] "GET /old-shop HTTP/1.1" 404 209
192.0.2.10 - - [11/Mar/2024:09:30:55 +0000] "GET /api/cart HTTP/1.1" 200 840
198.51.100.7 - mika [11/Mar/2024:09:41:19 +0000] "POST /api/cart HTTP/1.1" 500 98
192.0.2.44 - - [11/Mar/2024:14:05:00 +0000] "GET /favicon.ico HTTP/1.1" 404 209
192.0.2.10 - - [11/Mar/2024:14:06:31 +0000] "GET /api/cart HTTP/1.1" 200 910
198.51.100.7 - mika [12/Mar/2024:07:55:02 +0000] "DELETE /api/cart HTTP/1.1" 204 0
192.0.2.10 - - [12/Mar/2024:09:10:10 +0000] "GET / HTTP/1.1" 304 0
203.0.113.5 - - [12/Mar/2024:09:12:45 +0000] "POST /api/login HTTP/1.1" 401 64
192.0.2.44 - - [12/Mar/2024:09:20:00 +0000] "GET /api/cart HTTP/1.1" 502 120
198.51.100.7 - mika [12/Mar/2024:10:00:09 +0000] "GET /api/users HTTP/1.1" 200 2048
192.0.2.10 - - [12/Mar/2024:10:17:33 +0000] "GET /favicon.ico HTTP/1.1" 404 209
198.51.100.99 - - [12/Mar/2024:11:45:21 +0000] "GET / HTTP/1.1" 200 5121
192.0.2.10 - - [12/Mar/2024:14:22:08 +0000] "GET /api/cart HTTP/1.1" 200 777
198.51.100.7 - mika [12/Mar/2024:14:30:47 +0000] "GET / HTTP/1.1" 200 5122
203.0.113.5 - - [12/Mar/2024:16:03:14 +0000] "POST /api/login HTTP/1.1" 401 64
192.0.2.10 - - [12/Mar/2024:16:40:50 +0000] "PUT /api/cart HTTP/1.1" 200 455
E
put logs/app.log '2024-03-11 08:00:00 INFO server started' '2024-03-11 08:15:40 INFO login ok user=mika' '2024-03-11 09:00:02 DEBUG cache miss key=products' '2024-03-11 09:41:18 WARNING slow query took 1450ms' '2024-03-11 09:41:19 ERROR database timeout' '2024-03-11 09:41:25 INFO reconnected' '2024-03-12 07:00:00 DEBUG cache hit key=products' '2024-03-12 09:12:45 WARNING login failed user=guest' '2024-03-12 09:20:00 ERROR price service unreachable' '2024-03-12 10:00:09 INFO login ok user=noor' '2024-03-12 13:11:30 WARNING slow query took 920ms' '2024-03-12 15:02:44 ERROR database timeout' '2024-03-12 17:00:00 INFO server stopped'
put logs/error.log 'Traceback (most recent call last):' '  File "api/routes/cart.py", line 6, in show_cart' 'ConnectionError: refused' 'retrying' 'retrying' 'Traceback (most recent call last):' '  File "api/models.py", line 14, in Order' 'KeyError: coupon' 'retrying'
: > logs/worker.log
put logs/old/app-2024-01.log '2024-01-09 10:00:00 ERROR disk full' '2024-01-09 10:05:00 INFO cleaned up'
printf '%s\n' '192.0.2.10 - - [02/Feb/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5000' '203.0.113.9 - - [02/Feb/2024:10:01:00 +0000] "GET /gone HTTP/1.1" 404 209' '192.0.2.44 - - [02/Feb/2024:10:02:00 +0000] "GET /api/cart HTTP/1.1" 500 98' | gzip -n > logs/old/access.log.1.gz
put exports/users.csv 'id,name,email,plan,country,age' '1,mika,mika@example.com,pro,FI,34' '2,noor,noor@example.org,free,NL,27' '3,teo,teo@example.com,free,IT,45' '4,juno,juno@example.net,team,US,31' '5,ravi,ravi@example.com,pro,US,22' '6,lena,,free,DE,58' '7,bo,bo@example.org,free,US,19'
put exports/orders.csv 'order_id,user_id,date,status,total' '1001,1,2024-02-03,paid,42.50' '1002,3,2024-02-14,refunded,18.00' '1003,1,2024-02-27,paid,120.00' '1004,5,2024-03-01,pending,9.75' '1005,2,2024-03-04,paid,64.25' '1006,1,2024-03-09,pending,230.00' '1007,5,2024-03-12,paid,33.00'
put exports/pageviews.tsv $'page\tviews\tbounce' $'/\t5400\t0.41' $'/cart\t870\t0.22' $'/about\t95\t0.78' $'/search\t1320\t0.35' $'/checkout\t410\t0.56'
put exports/newsletter.txt 'teo@example.com' 'mika@example.com' 'NOOR@example.org' 'teo@example.com' 'zed@example.net' 'bo@example.org' 'noor@example.org'
put exports/unsubscribed.txt 'zed@example.net' 'bo@example.org'
cat > exports/products.json <<'E'
[
  {"id": 1, "name": "Fern", "category": "plants", "price": 14.5, "stock": 12, "active": true, "tags": ["shade", "sale"]},
  {"id": 2, "name": "Monstera", "category": "plants", "price": 39, "stock": 0, "active": true, "tags": ["large"]},
  {"id": 3, "name": "Clay Pot", "category": "pots", "price": 8, "stock": 54, "active": true, "tags": ["sale"]},
  {"id": 4, "name": "Mister", "category": "tools", "price": 11.25, "stock": 3, "active": false, "tags": []},
  {"id": 5, "name": "Cactus", "category": "plants", "price": 6.5, "stock": 27, "active": true, "tags": ["sun"]}
]
E
put exports/events.jsonl '{"type":"click","user":"mika","ms":120}' '{"type":"view","user":"noor","ms":45}' '{"type":"click","user":"teo","ms":610}' '{"type":"purchase","user":"mika","ms":980}'
put config/settings.json '{"server":{"host":"localhost","port":8000},"database":{"name":"plantshop","pool":5},"features":{"coupons":true,"darkMode":false,"search":true},"locales":["en","de","fi"]}'
put config/nginx.conf '# front proxy' 'server {' '  listen 80;' '  server_name shop.example.com;' '  # gzip on;' '' '  location /api { proxy_pass http://localhost:8000; }' '}'
put config/dev.yml 'debug: true' 'workers: 1' 'timeout: 30'
put config/prod.yaml 'debug: false' 'workers: 8' 'timeout: 30'
put scripts/deploy.sh '#!/bin/bash' 'set -e' 'echo deploying to staging'
put scripts/setup.sh '#!/bin/sh' 'echo setting up'
put scripts/seed.py '#!/usr/bin/env python3' 'print("seeded")'
truncate -s 340K dist/bundle.min.js
truncate -s 150K dist/bundle.min.js.map
truncate -s 2M backups/shop.sqlite
tar --sort=name --mtime='2024-01-15 00:00Z' --owner=0 --group=0 -cf - public/index.html public/robots.txt config/nginx.conf | gzip -n > backups/site-jan.tar.gz
cp public/robots.txt tmp/robots-copy.txt
put tmp/session.tmp 'expired'
: > tmp/upload.tmp
: > src/.DS_Store
ln -s logs/app.log latest.log
ln -s releases/v1 current
chmod 755 scripts/deploy.sh scripts/seed.py
chmod 600 .env
chmod 666 tmp/session.tmp
chmod 444 config/prod.yaml

day=38
while IFS= read -r file; do
  touch -d "$day days ago" "$file"
  day=$((day + 2))
  case $day in 56|58) day=66 ;; 86) day=98 ;; 174) day=190 ;; esac
done < <(find . -type f | LC_ALL=C sort)
touch -d '20 minutes ago' logs/access.log
touch -d '4 hours ago' src/client.js
touch -d '9 hours ago' logs/app.log
touch -d '36 hours ago' api/app.py
touch -d '4 days ago' todo.txt
touch -d '5 days ago' exports/orders.csv
touch -d '10 days ago' logs/error.log
touch -d '18 days ago' docs/api.md
touch -d '24 days ago' tmp/upload.tmp
touch -d '420 days ago' logs/old/app-2024-01.log
touch -d '500 days ago' backups/site-jan.tar.gz
