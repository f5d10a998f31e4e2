#!/usr/bin/env bash
# A web server's folder: sites, configs, rotated logs, backups and scripts.
set -euo pipefail
umask 022

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }

mkdir -p www/shop/{css,js,img,includes,uploads} www/blog/{posts,drafts} www/status \
  conf/{sites-available,sites-enabled,ssl} logs/{app,old} backups/{db,weekly} \
  scripts data tmp/{sessions,cache} run

put README.md '# Web host' '' 'Sites live in www.' 'Logs rotate every week.' '' '## Backups' 'Backups run at night.' 'TODO: test a restore'
put .env APP_ENV=production DB_HOST=localhost DB_PORT=5432 DB_NAME=shop DEBUG=false
put 'migration notes.txt' 'Move the blog to the new disk' '' 'Renew the certificate in May' 'TODO: drop the old cache' '' '' 'Restart nginx after the move'
put www/shop/index.html '<html>' '<head><title>Corner Shop</title></head>' '<body>' '<h1>Welcome</h1>' '<a href="http://shop.example.com/cart.php">Cart</a>' '<a href="about.html">About</a>' '<p>Copyright 2023</p>' '</body>' '</html>'
put www/shop/about.html '<html>' '<head><title>About us</title></head>' '<body><p>Write to sales@example.com</p>' '<p>Copyright 2023</p></body>' '</html>'
put www/shop/cart.php '<?php' 'require "includes/db.php";' 'session_start();' '// TODO: check the stock' 'echo cart_total();'
put www/shop/checkout.php '<?php' 'require "includes/db.php";' 'mysql_query("SELECT 1");' '// FIXME: tax is wrong' 'echo "Thank you";' 'exit;'
put www/shop/includes/db.php '<?php' 'define("DB_HOST", "localhost");' 'mysql_connect(DB_HOST);'
cp www/shop/includes/db.php www/shop/includes/db.php.bak
put www/shop/.htaccess 'RewriteEngine On' 'Options -Indexes'
put www/shop/robots.txt 'User-agent: *' 'Disallow: /uploads' 'Disallow: /includes'
put www/shop/css/main.css 'body { color: #333333; }' 'h1 { color: #ff6600; }' 'a { color: #0066cc; }'
put www/shop/css/print.css 'nav { display: none; }'
put www/shop/js/app.js 'function start() {' '  console.log("ready");' '}' 'start();'
put www/shop/js/app.min.js 'function start(){}start();'
truncate -s 18K www/shop/img/logo.png
truncate -s 340K www/shop/img/banner.jpg
truncate -s 125K www/shop/img/Team.JPG
truncate -s 3000 www/shop/img/spinner.gif
truncate -s 210K 'www/shop/uploads/price list.pdf'
truncate -s 64K www/shop/uploads/invoice_1042.pdf
put www/shop/uploads/test.php '<?php' 'phpinfo();'
put www/blog/index.html '<html>' '<head><title>Shop Blog</title></head>' '<body><a href="http://blog.example.com/posts">Posts</a></body>' '</html>'
put www/blog/posts/launch.md '# Launch' '' 'The shop is open.' 'The first orders ship on Monday.'
put www/blog/posts/summer-sale.md '# Summer sale' '' 'All mugs are half price.' 'The sale ends on Sunday.' 'Thank you all.'
put www/blog/legacy.htm '<html><body>Moved</body></html>'
printf 'All systems normal\r\nNext window: Sunday\r\n' > www/status/status.txt
put conf/nginx.conf '# Main configuration' 'user www-data;' 'worker_processes 4;' '' 'events {' '    worker_connections 768;' '}' '' 'http {' '    # Compression' '    gzip on;' '    keepalive_timeout 65;' '    include sites-enabled/*.conf;' '}'
sed 's/processes 4/processes 2/' conf/nginx.conf > conf/nginx.conf.orig
put conf/php.ini '[PHP]' '; Limits' 'memory_limit = 128M' 'upload_max_filesize = 8M' 'display_errors = On' '' '[Session]' 'session.gc_maxlifetime = 1440'
put conf/sites-available/shop.conf 'server {' '    listen 443 ssl;' '    server_name shop.example.com;' '    root /srv/www/shop;' '}'
put conf/sites-available/blog.conf 'server {' '    listen 80;' '    server_name blog.example.com;' '    root /srv/www/blog;' '}'
put conf/sites-available/status.conf 'server {' '    listen 8080;' '    server_name status.example.com;' '}'
put conf/ssl/shop.crt 'placeholder certificate'
put conf/ssl/shop.key 'placeholder, not a key'
put conf/blocklist.txt 203.0.113.9 198.51.100.23 203.0.113.9 192.0.2.77 '' 203.0.113.40 198.51.100.23
put conf/allowlist.txt 192.0.2.10 192.0.2.77 198.51.100.4
put conf/crontab.txt '# Nightly jobs' '0 2 * * * scripts/backup.sh' '30 3 * * 0 scripts/rotate.sh' '*/5 * * * * scripts/health.py'
ln -s ../sites-available/shop.conf conf/sites-enabled/shop.conf
ln -s ../sites-available/wiki.conf conf/sites-enabled/wiki.conf
ln -s www/shop current

hit() { printf '%s - - [12/Mar/2024:%s +0000] "%s %s HTTP/1.1" %s %s\n' "$@"; }
{
  hit 192.0.2.10 08:01:11 GET /index.html 200 5120
  hit 203.0.113.9 08:02:40 GET /admin 404 150
  hit 192.0.2.10 08:15:02 GET /cart.php 200 2300
  hit 198.51.100.4 09:00:19 GET /index.html 200 5120
  hit 192.0.2.10 09:03:55 POST /checkout.php 500 90
  hit 203.0.113.9 09:10:31 GET /wp-login.php 404 150
  hit 192.0.2.77 09:44:08 GET /img/banner.jpg 200 348160
  hit 192.0.2.10 10:05:47 POST /checkout.php 200 810
  hit 198.51.100.4 10:20:13 GET /old 301 0
  hit 203.0.113.9 10:21:00 GET /index.html 403 120
  hit 192.0.2.10 11:30:26 GET /index.html 200 5120
  hit 198.51.100.4 11:42:09 GET /cart.php 200 2280
  hit 203.0.113.9 11:58:34 POST /checkout.php 502 70
} > logs/access.log
{ hit 192.0.2.10 01:00:00 GET /about.html 200 900; hit 203.0.113.40 02:12:30 GET /setup 404 150; } > logs/access.log.1
{ hit 198.51.100.23 00:10:00 GET /admin 404 150; hit 192.0.2.77 00:20:00 GET /index.html 200 5120; hit 192.0.2.77 00:21:00 GET /cart.php 200 2100; } | gzip -n > logs/access.log.2.gz
put logs/error.log '2024/03/12 08:02:40 [warn] file not found: /admin' '2024/03/12 09:03:55 [error] upstream timed out' '2024/03/12 09:30:00 [notice] reload started' '2024/03/12 10:21:00 [error] permission denied' '2024/03/12 11:00:02 [crit] disk almost full' '2024/03/12 11:58:34 [error] upstream timed out'
put logs/error.log.1 '2024/03/05 04:00:00 [error] connection refused' '2024/03/05 04:01:00 [notice] worker started'
echo '2024/02/27 01:00:00 [error] upstream timed out' | gzip -n > logs/error.log.2.gz
put logs/app/worker.log 'INFO worker started' 'DEBUG polling queue' 'DEBUG polling queue' 'WARN queue is slow' 'ERROR payment timeout' 'INFO order 1042 shipped' 'ERROR mail rejected' 'INFO worker stopped'
put logs/app/auth.log 'Accepted login for mika' 'Failed login for admin' 'Failed login for admin' 'Accepted login for tove' 'Failed login for guest'
: > logs/app/debug.log
put logs/old/access-2023.log 'archived traffic for 2023'
put logs/old/error-2023.log 'archived errors for 2023' 'ERROR disk failure'
put backups/db/schema.sql 'CREATE TABLE orders (id int);' 'CREATE TABLE users (id int);' 'INSERT INTO users VALUES (1);' 'INSERT INTO users VALUES (2);'
truncate -s 2M backups/db/shop-full.dump
truncate -s 720K backups/db/blog-full.dump
tar --sort=name --mtime=2024-01-01 --owner=0 --group=0 -cf - www/blog | gzip -n > backups/blog.tar.gz
put scripts/backup.sh '#!/bin/bash' '# Nightly backup' 'tar czf backups/www.tar.gz www'
put scripts/rotate.sh '#!/bin/bash' '# TODO: keep eight weeks' 'echo rotating'
put scripts/deploy.sh '#!/bin/sh' 'echo deploying' 'echo finished'
put scripts/health.py '#!/usr/bin/env python3' 'import os' 'import sys' 'print("ok")'
put scripts/report.pl '#!/usr/bin/perl' 'print "report";'
put scripts/deploy.sh~ '#!/bin/sh' 'echo deploying'
put data/users.csv id,name,role,email,logins 1,mika,admin,mika@example.com,142 2,tove,editor,tove@example.org,57 3,ravi,viewer,ravi@example.com,8 4,lena,editor,lena@example.com,91 5,omar,viewer,omar@example.org,0 6,juno,editor,juno@example.com,23
put data/traffic.csv date,site,visits,errors 2024-03-01,shop,1200,14 2024-03-01,blog,310,2 2024-03-02,shop,1480,31 2024-03-02,blog,275,0 2024-03-03,shop,990,5 2024-03-03,status,44,1
printf '%s\t%s\t%s\t%s\n' host ip cores zone web1 192.0.2.1 4 east web2 192.0.2.2 8 west db1 192.0.2.3 16 east cache1 192.0.2.4 2 east > data/hosts.tsv
put data/sites.json '[{"name":"shop","domain":"shop.example.com","port":443,"ssl":true},{"name":"blog","domain":"blog.example.com","port":80,"ssl":false},{"name":"status","domain":"status.example.com","port":8080,"ssl":false}]'
put conf/app.json '{"name":"shop","version":"2.4.1","database":{"host":"localhost","port":5432,"pool":10},"cache":{"enabled":true,"ttl":300},"features":["cart","search","reviews"]}'
put data/latency.txt 120 85 430 97 1210 64 233
put tmp/sessions/sess_a1f3 'user=mika'
put tmp/sessions/sess_b7c9 'user=tove;cart=2'
: > tmp/sessions/sess_e402
put tmp/upload_01.tmp 'partial upload'
: > tmp/upload_02.tmp
put run/nginx.pid 4194000
: > run/deploy.lock

chmod 755 scripts/{backup.sh,rotate.sh,health.py}
chmod 600 .env conf/ssl/shop.key
chmod 640 backups/db/*.dump
chmod 777 www/shop/uploads www/shop/uploads/test.php
chmod 666 tmp/upload_01.tmp
chmod 664 www/blog/index.html
chmod 444 conf/nginx.conf.orig
chmod 700 conf/ssl

age=104
while IFS= read -r file; do
  touch -d "$age days ago" "$file"
  age=$((age + 1))
done < <(find . -type f | LC_ALL=C sort)
while read -r amount unit file; do
  touch -d "$amount $unit ago" "$file"
done <<'AGES'
10 minutes logs/access.log
3 hours logs/error.log
8 hours logs/app/worker.log
15 hours tmp/sessions/sess_a1f3
4 days www/shop/cart.php
5 days conf/nginx.conf
10 days logs/access.log.1
11 days logs/error.log.1
17 days tmp/sessions/sess_b7c9
18 days logs/access.log.2.gz
19 days www/shop/index.html
22 days backups/db/shop-full.dump
23 days tmp/upload_01.tmp
41 days logs/error.log.2.gz
45 days backups/blog.tar.gz
48 days www/shop/uploads/test.php
73 days backups/db/blog-full.dump
420 days logs/old/access-2023.log
450 days logs/old/error-2023.log
800 days www/blog/legacy.htm
AGES
