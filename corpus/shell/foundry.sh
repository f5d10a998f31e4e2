#!/bin/bash
# A web developer's working folder: a small shop site in a git repository.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
put() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
blob() { put "$1" "binary $1"; truncate -s "$2" "$1"; }
age() { local n=$1; shift; touch -d "$n days ago" "$@"; }
on() { export GIT_AUTHOR_DATE="$1T10:00:00Z" GIT_COMMITTER_DATE="$1T10:00:00Z"; }
mkdir -p src css assets/fonts dist uploads/2025 logs config data backups scripts tmp archive public
put index.html '<html>' '<title>Foundry</title>' '<link href="css/main.css">' '<!-- draft banner -->' '<h1>Foundry shop</h1>' '<a href="http://example.com/cart">Cart</a>' '<p>Copyright 2024</p>' '</html>'
put about.html '<html>' '<title>About Foundry</title>' '<img src="assets/logo.png">' '<a href="http://example.org">Partners</a>' '<p>Copyright 2024</p>' '</html>'
put contact.html '<html>' '<title>Contact</title>' '<p>Write to hello@example.com</p>' '<p>Copyright 2024</p>' '</html>'
put draft.html '<html>' '<title>Sale</title>' '<p>Coming soon</p>' '</html>'
put README.md '# Foundry' '' 'Foundry is a small shop.' '' 'Run deploy.sh to publish.' 'Keep notes.txt current.'
put TODO.md '# Tasks' 'DONE fix header' 'OPEN add search' 'DONE remove legacy.js' 'OPEN urgent renew cert' 'DONE urgent patch login'
put notes.txt 'call mira' '' 'old logo is too dark' 'delete draft.html later' '' 'folder layout is fine' 'old prices need review' 'ship on friday'
put cleanup.txt tmp/a.tmp logs/debug.log uploads/part.tmp
put robots.txt 'User-agent: *' 'Disallow: /admin' 'Disallow: /tmp' 'Allow: /'
put package.json '{' '  "name": "foundry",' '  "version": "1.1.0",' '  "private": true' '}'
put .env 'PORT=3000' 'DB_PORT=5432' 'DEBUG=true' 'CACHE=true' 'HOST=localhost'
put .env.example 'PORT=' 'DEBUG=false'
put .gitignore dist/ logs/ tmp/ uploads/ backups/ .env
put deploy.sh '#!/bin/sh' 'echo deploying'
put src/app.js 'var user = "guest";' 'var username = "none";' 'console.log(user);' '// TODO add routing' 'console.error("no route");'
put src/utils.js '// helpers' 'var limit = 10;' 'var max = 100;' 'console.log(limit);'
put src/api.js '// TODO retry' 'var base = "http://staging.example.com";' 'var timeout = 30;'
put src/legacy.js '// deprecated' 'var shim = true;'
put src/app.test.js 'console.log("app test");'
put src/utils.test.js 'console.log("utils test");'
put src/app.js.bak 'var user = "old";'
put css/main.css 'body { color: red; }' 'a { color: blue; }' 'h1 { color: darkred; }' 'p { border-color: red; }'
put css/print.css 'body { color: black; }' 'em { color: red; }'
put css/theme.css '/* deprecated */' 'nav { color: blue; }'
put css/main.min.css 'body{color:red}'
blob assets/logo.png 12K; blob assets/hero.jpg 300K; blob assets/banner.jpg 80K
put assets/icon.svg '<svg></svg>'; blob assets/fonts/inter.woff2 20K
put dist/bundle.js 'var a=1;'; put dist/bundle.js.map '{"version":3}'
put dist/index.html '<html>built</html>'; put dist/style.css 'a{color:blue}'
put public/index.html '<html>live</html>'; put public/sitemap.xml '<urlset/>'
blob uploads/avatar.png 400; blob uploads/photo.jpg 1300K; blob uploads/scan.pdf 600K
blob uploads/invoice.pdf 30K; blob uploads/part.tmp 3K; blob uploads/2025/team.jpg 150K
: > uploads/blank.txt
put logs/access.log 'GET /home 200' 'GET /cart 404' 'POST /login 200' 'GET /health 200' 'POST /pay 500' 'GET /about 200' 'GET /health 200' 'GET /old 404'
put logs/error.log 'WARN slow query' 'ERROR db down' 'INFO retry' 'ERROR timeout' 'WARN disk low'
put logs/debug.log 'DEBUG boot' 'INFO ready' 'DEBUG cache'
put logs/access.log.1 'GET /home 200' 'GET /sale 404'
printf 'INFO nightly run\n' | gzip -n > logs/cron.log.gz
put config/dev.json '{' '  "port": 3000,' '  "debug": true' '}'
put config/prod.json '{' '  "port": 443,' '  "debug": false' '}'
put config/nginx.conf '# site' 'listen 80;' 'proxy_pass http://localhost:8080;' '#gzip on;' 'autoindex on; # risky'
put config/app.ini '[web]' 'timeout=30' 'workers=4' '[db]' 'timeout=30' 'pool=4'
put data/users.csv id,name,role,status 3,mira,admin,active 1,otto,editor,inactive 4,lena,viewer,active 2,ravi,admin,inactive 5,ines,viewer,active
put data/orders.csv id,customer,total,status 1,mira,120,paid 2,otto,45,unpaid 3,lena,100,paid 4,ravi,8,refunded 5,mira,250,unpaid
put data/products.json '[{"name":"mug","price":8,"stock":0},{"name":"pan","price":40,"stock":3},{"name":"pot","price":25,"stock":7}]'
put data/emails.txt otto@example.org mira@example.com spam@example.org otto@example.org lena@example.com
put data/blocked.txt spam@example.org bot@example.com
for m in jan feb mar; do put "backups/db-$m.sql" "-- dump $m"; done
put scripts/build.sh '#!/bin/sh' 'echo building'; put scripts/clean.sh '#!/bin/sh' 'echo cleaning'
put scripts/seed.py 'print("seed")'
chmod 755 scripts/build.sh scripts/seed.py; chmod 666 data/emails.txt uploads/invoice.pdf
put tmp/a.tmp scratch; put tmp/session.cache session; put tmp/keep.txt 'keep me'
put tmp/index.html '<html>last year</html>'; put tmp/pricing.html '<html>prices</html>'; put tmp/faq.html '<html>faq</html>'
tar -czf backups/site.tar.gz --mtime=2025-01-01 --owner=0 --group=0 -C tmp index.html pricing.html faq.html
put tmp/dark.css 'body{background:black}'; put tmp/light.css 'body{background:white}'; put tmp/theme.css 'nav{}'
touch -d 2025-01-01 tmp/*.css
(cd tmp && zip -qX ../backups/themes.zip dark.css light.css theme.css)
rm tmp/*.html tmp/*.css
git init -q -b main --template=
git config user.name mira; git config user.email mira@example.com
on 2025-01-10; git add -A -- . ':!src/app.js.bak' ':!cleanup.txt' ':!draft.html'; git commit -qm 'Start the site'
git tag v1.0; git branch old-design; git branch release
on 2025-02-10; echo 'var retries = 3;' >> src/api.js; echo 'Sitemap: /sitemap.xml' >> robots.txt; git commit -qam 'Add retries'
git tag v1.1; git tag beta
git checkout -qb feature
on 2025-02-20; put src/search.js 'var query = "";'; echo '<!-- search -->' >> contact.html; git add src/search.js contact.html; git commit -qm 'Add search'
git checkout -q main
on 2025-03-10; echo 'footer { margin: 0; }' >> css/print.css; git commit -qam 'Trim the print footer'
git branch hotfix
echo 'Licensed to all.' >> README.md; echo 'var step = 2;' >> src/utils.js; git add README.md src/utils.js
echo 'var ready = true;' >> src/app.js; echo 'ul { margin: 0; }' >> css/main.css
find . -path ./.git -prune -o -type f -exec touch -d '5 days ago' {} +
age 90 backups/db-jan.sql; age 55 backups/db-feb.sql; age 20 backups/db-mar.sql; age 200 backups/site.tar.gz; age 10 backups/themes.zip
age 40 logs/access.log.1; age 70 logs/cron.log.gz; age 12 logs/debug.log; age 2 logs/error.log
age 400 uploads/2025/team.jpg; age 45 uploads/scan.pdf; age 17 uploads/invoice.pdf; age 9 tmp/session.cache; age 30 public/index.html
touch -d '3 hours ago' logs/access.log uploads/avatar.png tmp/a.tmp
git update-index -q --refresh || true
