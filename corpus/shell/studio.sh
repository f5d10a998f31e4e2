#!/usr/bin/env bash
# A small game studio's source tree: code, assets, builds, logs and analytics.
set -euo pipefail
umask 022

# put FILE LINE...
put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }
# blob FILE SIZE: a binary stand-in whose first line makes it unique.
blob() { printf 'BLOB %s\n' "$1" > "$1"; truncate -s "$2" "$1"; }
# as AUTHOR DATE GIT-ARGS...
as() {
  local who=$1 when="$2T10:00:00+00:00"
  shift 2
  GIT_AUTHOR_NAME=$who GIT_AUTHOR_EMAIL=$who@example.com GIT_AUTHOR_DATE=$when \
    GIT_COMMITTER_NAME=$who GIT_COMMITTER_EMAIL=$who@example.com GIT_COMMITTER_DATE=$when git "$@"
}

git init -q -b main
git config user.name mika
git config user.email mika@example.com
git config commit.gpgsign false
mkdir -p src/{engine,game} scripts shaders assets/{sprites,audio,fonts,levels} config locale docs tools \
  build/{obj,debug,release} logs/crashes analytics backups screenshots exports tmp

put .gitignore 'build/' 'logs/' 'backups/' 'tmp/' '*.bak' '.DS_Store' '.env'
put .editorconfig 'root = true' '' '[*]' 'indent_style = space' 'indent_size = 4'
put README.md '# Lantern Keep' '' 'A small platformer about a keeper and a lantern.' '' '## Building' '' \
  'Run make, then start build/debug/lantern.' '' '## Links' '' 'Site: https://example.com/lantern' \
  'Bugs: https://bugs.example.com/lantern' 'Contact: hello@example.com'
put VERSION 0.1.0
put Makefile 'CXX = g++' 'CXXFLAGS = -O2 -Wall' '' 'all: debug' '' 'debug:' $'\ttools/build.sh debug' '' \
  'release:' $'\ttools/build.sh release' '' 'clean:' $'\trm -rf build/obj'
put src/main.cpp '#include <cstdio>' '#include "engine/renderer.h"' '#include "game/player.h"' '' 'int main() {' \
  '    Renderer renderer;' '    Player player;' '    printf("DEBUG starting\n");' '    // TODO: parse command line flags' \
  '    while (player.alive()) {' '        renderer.draw();' '    }' '    return 0;' '}'
put src/engine/renderer.h '#pragma once' '' '#define MAX_SPRITES 512' '' 'class Renderer {' 'public:' '    void draw();' '};'
put src/engine/renderer.cpp '#include <vector>' '#include "renderer.h"' '' 'void Renderer::draw() {' \
  '    // TODO: batch draw calls' '    for (int i = 0; i < MAX_SPRITES; i++) {' '        blit(i);  ' '    }' '}'
put tools/build.sh '#!/bin/sh' 'echo "building lantern"'
chmod 755 tools/build.sh
put src/game/player.h '#pragma once' '' '#define MAX_HEALTH 100' '' 'class Player {' 'public:' '    bool alive();' \
  '    void jump();' '    int health;' '};'
put src/game/player.cpp '#include "player.h"' '' 'const float jumpForce = 8.5;' '' 'bool Player::alive() {' \
  '    return health > 0;' '}' '' 'void Player::jump() {' '    push(jumpForce);' '}'
put src/game/old_menu.cpp '// the first menu' 'void menu() {}'
git add -A
as mika 2024-01-08 commit -q -m 'Initial commit'

put src/engine/physics.cpp '#include <cmath>' '#include <vector>' '' 'const float GRAVITY = 9.8;' '' \
  'void step(float dt) {' '    // FIXME: tunnelling at high speed' '    velocity += GRAVITY * dt;' \
  '    // HACK: clamp the fall speed so that the keeper never drops through the thin platforms in the caves' \
  '    velocity = fmin(velocity, 40);' '}'
put src/engine/audio.cpp '#include <cstdio>' '' 'void play(const char *name) {' $'\tprintf("DEBUG play %s\\n", name);' $'\tmix(name);' '}'
put shaders/water.frag '#version 330' 'uniform float time;' 'uniform vec3 tint;' 'void main() { color = tint * sin(time); }'
put shaders/glow.frag '#version 330' 'uniform float radius;' '// todo: cheaper blur' 'void main() { color = blur(radius); }'
put shaders/sprite.vert '#version 150' 'uniform mat4 view;' 'void main() { gl_Position = view * pos; }'
git add -A
as tomo 2024-01-22 commit -q -m 'Add physics, audio and shaders'
as mika 2024-01-23 tag -a v0.1.0 -m 'First playable'

blob assets/sprites/hero_idle.png 24K
blob assets/sprites/hero_run.png 61K
blob assets/sprites/hero_jump.png 33K
blob assets/sprites/enemy_bat.png 12K
blob assets/sprites/enemy_slime.png 8K
blob assets/sprites/Tileset.PNG 140K
cp assets/sprites/hero_idle.png 'assets/sprites/hero_idle copy.png'
blob assets/audio/theme.ogg 430K
blob assets/audio/jump.wav 18K
blob assets/audio/coin.wav 6K
blob 'assets/audio/boss fight.ogg' 310K
blob assets/fonts/pixel.ttf 44K
put assets/levels/level_01.json '{"name": "Gatehouse", "width": 120, "height": 30, "music": "theme.ogg", "spawns": ["slime", "slime", "bat"]}'
put assets/levels/level_02.json '{"name": "Caves", "width": 200, "height": 45, "music": "theme.ogg", "spawns": ["bat", "bat", "ghost", "slime"]}'
put assets/levels/level_03.json '{"name": "Tower", "width": 60, "height": 180, "music": "boss fight.ogg", "spawns": ["warden"]}'
git add -A
as ren 2024-02-05 commit -q -m 'Add sprites, sounds and three levels'

put src/game/enemy.cpp '#include "player.h"' '' 'void attack(Player &player, int damage) {' '    // TODO: knockback' \
  '    player.health -= damage;' '    // TODO: play the hit sound' '}'
put scripts/boss.lua '-- the warden' 'local phase = 1' '' 'function on_hit(damage)' '  print("boss hit")' '  phase = phase + 1' 'end' '' \
  'function on_death()' '  -- FIXME: door stays shut' '  open_door()' 'end'
put scripts/shop.lua '-- the shop' 'local discount = 0.1' '' 'function buy(item)' '  gold = gold - item.price' 'end' '-- TODO: selling'
put scripts/tutorial.lua 'function start()' '  say("Press space to jump")' '  print("tutorial started")' 'end'
cat > config/enemies.json <<'END'
[
  {"name": "slime", "hp": 20, "damage": 4, "zone": "gatehouse", "boss": false, "drops": ["gel", "coin"]},
  {"name": "bat", "hp": 12, "damage": 6, "zone": "caves", "boss": false, "drops": ["wing"]},
  {"name": "ghost", "hp": 45, "damage": 11, "zone": "caves", "boss": false, "drops": []},
  {"name": "knight", "hp": 90, "damage": 18, "zone": "tower", "boss": false, "drops": ["coin", "shield"]},
  {"name": "spider queen", "hp": 320, "damage": 25, "zone": "caves", "boss": true, "drops": ["silk", "key"]},
  {"name": "warden", "hp": 600, "damage": 40, "zone": "tower", "boss": true, "drops": ["crown", "key", "coin"]}
]
END
cat > config/settings.json <<'END'
{
  "title": "Lantern Keep",
  "debug": true,
  "video": {"width": 1920, "height": 1080, "fullscreen": false, "vsync": true},
  "audio": {"master": 80, "music": 60, "effects": 75},
  "controls": {"jump": "space", "attack": "x", "pause": "escape"},
  "languages": ["en", "de", "fr"]
}
END
put config/server.ini '; leaderboard server' '[network]' 'host=scores.example.com' 'port=7777' 'timeout=30' '' '[match]' 'max_players=8' 'tick_rate=60'
git add -A
as tomo 2024-02-19 commit -q -m 'Add enemies, scripts and config'
git branch fix/audio-pop

put locale/en.txt 'start=Start game' 'options=Options' 'quit=Quit' 'resume=Resume' 'credits=Credits' 'gameover=Game over'
printf '%s\r\n' 'start=Spiel starten' 'options=Optionen' 'quit=Beenden' 'resume=Zurück zum Spiel' > locale/de.txt
printf 'start=D\351marrer\noptions=Options\nquit=Quitter\nresume=Reprendre\ncredits=Cr\351dits\n' > locale/fr.txt
put 'docs/design notes.md' '# Design notes' '' '## Lantern' 'The lantern burns oil. Oil drops from jars.' '' '' '## Enemies' \
  'Bats fear the lantern. Slimes ignore teh light.' '' '## Bosses' 'The warden has three phases.' 'TODO: name teh second boss'
put docs/credits.txt 'mika - code' 'tomo - engine' 'ren - art' 'juno - music' 'alba - testing'
put docs/testers.txt nova pixelfox zed ash nova '' kiwi Ash moth pixelfox '' nova birch
put docs/backers.txt ash birch cedar kiwi lumen quill
put CHANGELOG.md '# Changelog' '' '## 0.2.0' '- Enemies and the shop' '- German and French' '' '## 0.1.0' '- First playable'
put VERSION 0.2.0
git add -A
as mika 2024-03-04 commit -q -m 'Add translations and docs'
as mika 2024-03-05 tag -a v0.2.0 -m 'Festival demo'

git checkout -q -b feature/boss-rush
put scripts/boss_rush.lua 'function rush()' '  spawn("warden")' 'end'
git add -A
as tomo 2024-03-11 commit -q -m 'Start boss rush mode'
echo '-- timer comes next' >> scripts/boss_rush.lua
as tomo 2024-03-13 commit -q -am 'Note the boss rush timer'
git checkout -q -b feature/gamepad main
put src/engine/gamepad.cpp 'void poll_gamepad() {}'
git add -A
as ren 2024-03-15 commit -q -m 'Add gamepad polling'
git checkout -q main

git rm -q src/game/old_menu.cpp
as mika 2024-03-18 commit -q -m 'Remove the old menu'
player=$(< src/game/player.cpp)
put src/game/player.cpp "${player/8.5/9.25}"
as tomo 2024-04-02 commit -q -am 'Fix jump height'

cat > analytics/sessions.csv <<'END'
session_id,player,date,platform,level,minutes,deaths,score
101,nova,2024-04-01,pc,1,14,2,1200
102,zed,2024-04-01,switch,1,22,5,860
103,kiwi,2024-04-02,pc,2,41,9,2450
104,nova,2024-04-02,pc,2,35,4,3100
105,ash,2024-04-03,deck,1,8,0,640
106,moth,2024-04-03,switch,3,67,17,5200
107,nova,2024-04-03,deck,3,52,11,6050
108,zed,2024-04-05,switch,2,29,7,1980
109,birch,2024-04-06,pc,1,5,1,150
110,kiwi,2024-04-06,pc,3,73,21,4700
111,ash,2024-04-07,deck,2,31,0,2900
112,nova,2024-04-08,pc,3,46,6,7300
END
cat > analytics/players.csv <<'END'
player,country,joined,email,tier
nova,SE,2024-01-30,nova@example.com,gold
zed,US,2024-02-11,zed@example.org,free
kiwi,NZ,2024-02-14,,silver
ash,US,2024-03-02,ash@example.com,free
moth,DE,2024-03-09,moth@example.net,gold
birch,US,2024-03-21,,free
lumen,DE,2024-03-28,lumen@example.com,silver
END
printf '%s\t%s\t%s\t%s\t%s\n' order player item price qty 1 nova soundtrack 4.99 1 2 moth 'red cloak' 1.50 2 3 kiwi 'oil pack' 0.99 5 \
  4 nova artbook 12.00 1 5 zed 'oil pack' 0.99 3 6 moth soundtrack 4.99 1 7 nova 'oil pack' 0.99 10 > analytics/purchases.tsv
put analytics/events.jsonl '{"event":"start","player":"nova","level":1}' '{"event":"death","player":"nova","level":1,"cause":"spikes"}' \
  '{"event":"start","player":"zed","level":2}' '{"event":"death","player":"zed","level":2,"cause":"bat"}' \
  '{"event":"death","player":"kiwi","level":2,"cause":"spikes"}' '{"event":"finish","player":"nova","level":1}'
put analytics/frametimes.txt 16.6 16.9 33.4 15.8 17.2 8.3 102.5 16.6 21.0 16.4
git add -A
as mika 2024-04-15 commit -q -m 'Add playtest analytics'
git tag playtest

put tools/pack_assets.py '#!/usr/bin/env python3' 'import os' 'import sys' '' 'def pack(folder):' '    print(os.listdir(folder))' '' 'pack(sys.argv[1])'
put tools/deploy.sh '#!/bin/sh' 'echo "uploading the build"'
git add -A
as ren 2024-04-29 commit -q -m 'Add asset packer and deploy script'
echo '// fixed: clamp the volume' >> src/engine/audio.cpp
as mika 2024-05-06 commit -q -am 'Fix audio crash on exit'

echo '// experiment: foam' >> shaders/water.frag
as mika 2024-05-08 stash push -q -m 'water foam experiment'
put src/game/inventory.cpp '#include <vector>' '' 'std::vector<int> items;'
echo '- Inventory (in progress)' >> CHANGELOG.md
git add src/game/inventory.cpp CHANGELOG.md
echo '// TODO: double jump' >> src/game/player.cpp
echo 'function sell(item) end' >> scripts/shop.lua
put todo.txt '[ ] fix boss door' '[x] record jump sound' '[ ] translate credits' '[x] send demo to festival' '[ ] make a trailer'
blob screenshots/shot_001.jpeg 72K
blob screenshots/shot_002.jpeg 85K
blob screenshots/shot_003.jpeg 53K

blob build/release/lantern 580K
blob build/debug/lantern 1200K
blob build/obj/main.o 15K
blob build/obj/player.o 21K
blob build/obj/renderer.o 38K
cat > logs/game.log <<'END'
2024-05-09 09:00:01 INFO [core] game started
2024-05-09 09:00:02 DEBUG [render] window 1920x1080
2024-05-09 09:00:04 INFO [level] loaded level_01
2024-05-09 09:03:17 WARN [render] slow frame 48ms
2024-05-09 09:05:40 ERROR [audio] missing file hit.wav
2024-05-09 10:12:09 INFO [level] loaded level_02
2024-05-09 10:12:30 WARN [physics] body out of bounds
2024-05-09 10:14:55 ERROR [render] missing texture ghost.png
2024-05-10 14:20:00 INFO [core] game started
2024-05-10 14:20:03 DEBUG [net] connecting
2024-05-10 14:20:33 ERROR [net] timeout after 30s
2024-05-10 14:31:12 WARN [render] slow frame 102ms
2024-05-10 15:02:45 ERROR [audio] missing file hit.wav
2024-05-10 15:10:10 INFO [level] loaded level_03
2024-05-10 15:11:00 FATAL [core] out of memory
END
put logs/build.log 'compiling src/main.cpp' 'compiling src/engine/renderer.cpp' 'src/engine/renderer.cpp:7: warning: implicit declaration' \
  'compiling src/game/player.cpp' 'src/game/player.cpp:3: warning: double to float' 'compiling src/game/enemy.cpp' \
  'src/game/enemy.cpp:5: error: health is private' '' 'build failed in 42s'
put logs/server.log '192.0.2.10 GET /scores 200 512' '192.0.2.44 POST /scores 201 64' '198.51.100.7 GET /login 401 32' \
  '192.0.2.10 GET /news 200 2048' '198.51.100.7 GET /login 401 32' '203.0.113.5 POST /save 500 0' '192.0.2.10 GET /scores 200 530' \
  '198.51.100.7 GET /login 200 128' '192.0.2.10 GET /skins 404 16' '192.0.2.44 GET /scores 200 498'
printf '%s\n' '2024-04-20 08:00:00 INFO [core] game started' '2024-04-20 08:04:10 ERROR [save] slot 2 corrupt' \
  '2024-04-20 08:09:00 INFO [core] game closed' | gzip -n > logs/game.log.1.gz
: > logs/editor.log
put logs/crashes/crash_0412.txt 'signal: SIGSEGV' 'version: 0.2.0' 'at Renderer::draw' 'at main'
put logs/crashes/crash_0503.txt 'signal: SIGABRT' 'version: 0.2.0' 'at play' 'at attack' 'at main'
put logs/crashes/crash_0510.txt 'signal: SIGSEGV' 'version: 0.2.1' 'at step' 'at main'
tar --sort=name --mtime='2024-03-01 00:00Z' --owner=0 --group=0 --numeric-owner -cf - -C assets levels | gzip -n > backups/levels.tar.gz
settings=$(< config/settings.json)
put config/settings.json.bak "${settings/1920/1280}"
put .env 'GAME_ENV=dev' 'SERVER_PORT=7777' '# LOG_LEVEL=debug'
blob assets/.DS_Store 2K
: > tmp/import.lock
put tmp/atlas.tmp 'half-written atlas'
ln -s build/release latest
ln -s ../../raw/intro.wav assets/audio/intro.wav
chmod 755 build/release/lantern build/debug/lantern
chmod 600 .env
chmod 666 config/server.ini
chmod 444 docs/credits.txt

# Ages: all distinct, and clear of round limits.
day=33
while IFS= read -r -d '' file; do
  while ((day % 30 < 3 || day % 30 > 27 || day % 100 < 2 || day % 100 > 98)); do day=$((day + 1)); done
  touch -d "$day days ago" "$file"
  day=$((day + 2))
done < <(find . -name .git -prune -o -type f -print0 | LC_ALL=C sort -z)
while read -r count unit file; do touch -d "$count $unit ago" "$file"; done <<'END'
3 hours src/game/player.cpp
8 hours logs/game.log
17 hours todo.txt
36 hours src/game/inventory.cpp
58 hours scripts/shop.lua
4 days build/debug/lantern
108 hours logs/build.log
9 days logs/crashes/crash_0510.txt
11 days screenshots/shot_003.jpeg
12 days assets/sprites/hero_jump.png
17 days logs/crashes/crash_0503.txt
18 days analytics/sessions.csv
24 days build/release/lantern
400 days assets/fonts/pixel.ttf
430 days backups/levels.tar.gz
END
