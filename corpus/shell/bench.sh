#!/usr/bin/env bash
# A hobbyist's electronics workbench folder.
set -euo pipefail
umask 022

mkdir -p firmware/{blink,thermostat,build} boards/{amp,psu,gerbers} datasheets photos logs notes scripts orders backup inbox scrap
put() { local f=$1; shift; printf '%s\n' "$@" >"$f"; }

put README.md '# Workbench' '' 'Projects on the bench: amp, psu, thermostat.' 'Parts are listed in parts.csv.' '' '## Safety' 'Discharge capacitors before probing.' 'Switch the iron off when leaving.'
put todo.txt 'order more solder' 'fix hum in the amp' '' 'calibrate the scope probe' 'Solder the psu header' 'label the drawers' '' 'desolder the old relay' 'replace the fuse in the meter' 'print a case for the thermostat' 'test the spare fuse' 'sweep the floor'
put tools.txt multimeter tweezers oscilloscope 'soldering iron' cutters 'heat gun' breadboard vise magnifier 'wire stripper' calipers 'logic analyzer'
put resistors.txt 470 10000 220 47 1000 4700 220 100 330 1000 68 220 2200 15
put colors.txt red red black yellow yellow yellow green red blue blue white black
put drawer_a.txt buzzer capacitor diode fuse led relay resistor
put drawer_b.txt capacitor crystal diode inductor led switch
put pins.txt D2 D3 D5 A0 A1
put signals.txt button relay fan sensor knob
put prices.txt 'bc547 0.08' 'lm317 0.55' 'lm358 0.32' 'ne555 0.25' 'tl072 0.70'
put stock.txt 'bc547 120' 'lm317 6' 'ne555 14' 'tip120 3' 'tl072 9'
put wiring.txt 'red:vcc:5' 'black:gnd:0' 'yellow:sda:3' 'green:scl:3' 'orange:vin:12'
put labels.txt 'SMALL SCREWS' 'Jumper Wires' 'HEAT SHRINK' 'spare Knobs' 'USB Cables'
put volts.txt 4.98 5.02 3.31 12.10 4.95 3.29 11.87 9.04
put sizes.txt 12K 1.5M 640K 2G 96M
put messy.txt 'probe   tip    bent' 'lamp  bulb   dim' '' '' '' 'fan    is  noisy'
put psu.conf '# bench supply' 'voltage=5.0' 'limit=0.5' '' '# cooling' 'fan=auto' 'beep=on'
put psu.conf.old '# bench supply' 'voltage=3.3' 'limit=0.5' '' '# cooling' 'fan=auto' 'beep=off'
put parts.csv 'part,type,qty,price,bin' 'ne555,timer,14,0.25,A1' 'lm317,regulator,6,0.55,A2' 'bc547,transistor,120,0.08,B1' 'tl072,opamp,9,0.70,A3' '1n4148,diode,200,0.02,C1' 'tip120,transistor,3,0.60,B2' 'lm358,opamp,11,0.32,A4' 'atmega328,mcu,4,2.90,D1' '1n4007,diode,75,0.04,C2'
put orders/spring.csv 'date,shop,item,total' '2024-03-02,voltmart,solder,12.50' '2024-03-19,chipshed,relays,8.20' '2024-04-07,voltmart,enclosure,15.00' '2024-05-11,ohmdepot,probes,22.90'
printf '%s\t%s\t%s\n' time volts amps 0 5.01 0.10 10 4.99 0.25 20 4.96 0.51 30 4.90 0.98 40 4.81 1.45 >readings.tsv
put orders/wishlist.json '[{"item":"hot air station","price":89},{"item":"microscope","price":140},{"item":"flux pen","price":6}]'
put scope.json '{"model":"DS100","channels":{"one":{"scale":2},"two":{"scale":0.5}},"trigger":"rising"}'
put serial.log '09:00:01 INFO boot ok' '09:00:02 INFO sensor found' '09:00:05 WARN voltage low' '09:00:09 INFO temp 21.4' '09:00:14 ERROR i2c timeout' '09:00:15 INFO retrying' '09:00:19 INFO temp 21.6' '09:00:24 INFO relay on' '09:00:30 ERROR checksum mismatch' '09:00:31 INFO error counter is 2' '09:00:40 WARN fan stalled' '09:00:44 INFO temp 22.3' '09:00:51 INFO relay off' '09:00:58 ERROR i2c timeout' '09:01:02 WARN watchdog reset' '09:01:04 INFO boot ok'
put logs/flash.log 'connecting' 'writing 4096 bytes' 'verify failed' 'writing 4096 bytes' 'verify ok'
put logs/charger.log 'cell 1 3.71V' 'cell 2 3.69V' 'cell 3 timeout' 'charge done'
put logs/burnin.log 'hour 1 stable' 'hour 2 stable' 'hour 3 ripple high'
put logs/january.log 'psu first light' 'amp hums at 50Hz'
gzip -n logs/january.log
put notes/amp.md '# Amp' 'Hum comes from a ground loop.' 'TODO try a star ground'
put notes/psu.md '# PSU' 'The lm317 needs a heatsink.' 'Ripple is 12 mV.'
put 'notes/repair diary.txt' 'radio: new capacitor' 'lamp: loose wire' 'kettle: blown fuse'
printf 'baud 9600\r\nparity none\r\n' >modem.txt
printf 'flux is in the top drawer\n' | base64 >hint.b64
put firmware/blink/blink.ino '#define LED 13' 'void setup() { pinMode(LED, OUTPUT); }' 'void loop() { digitalWrite(LED, !digitalRead(LED)); delay(500); }'
put firmware/thermostat/main.c '#include "pins.h"' '/* TODO add hysteresis */' 'int main(void) {' '  return RELAY;' '}'
put firmware/thermostat/sensor.c '#include "pins.h"' 'int read_temp(void) { return SENSOR; }'
put firmware/thermostat/pins.h '#define RELAY 3' '#define SENSOR 14'
put firmware/build/blink.hex ':100000000C945C000C946E000C946E000C946E00CA' ':00000001FF'
put firmware/build/main.o 'object main'
put firmware/build/sensor.o 'object sensor'
printf 'BENCH\000\001\002\003cal=1.024\000\377\376serial=4471\000' >eeprom.bin
printf 'BENCH\000\001\002\003cal=1.031\000\377\376serial=4471\000' >eeprom2.bin
put boards/amp/amp.sch 'U1 tl072' 'R1 10k' 'C1 100n'
put boards/psu/psu.sch 'U1 lm317' 'R1 240' 'C1 470u' 'D1 1n4007'
put boards/gerbers/top.gbr 'G04 top copper*' 'M02*'
put boards/gerbers/bottom.gbr 'G04 bottom copper*' 'M02*'
put flash.sh '#!/bin/sh' 'echo flashing'
put scripts/measure.py '#!/usr/bin/env python3' 'print(5.01)'
put scripts/tidy.sh '#!/bin/sh' 'echo tidy'
put .benchrc 'port=ttyUSB0' 'baud=115200'
put .lastboard psu
put scrap/trace.tmp 'half a trace'
put scrap/sketch.bak 'old sketch'
cp tools.txt backup/tools.txt
touch blank.txt scrap/empty.tmp
truncate -s 2000000 capture.raw
truncate -s 610K datasheets/atmega328.pdf
truncate -s 140K datasheets/lm317.pdf
truncate -s 85K datasheets/ne555.pdf
truncate -s 320K photos/amp.jpg
truncate -s 230K photos/Bench.JPG
truncate -s 44K photos/ripple.png
put rev1.txt 'first board revision'
put bom1.txt 'ne555 x1' 'led x2'
tar --sort=name --mtime='2024-01-01 00:00Z' --owner=0 --group=0 --numeric-owner -cf - rev1.txt bom1.txt | gzip -n >rev1.tar.gz
rm rev1.txt bom1.txt
put sweep.txt '100 0.99' '1000 0.97' '10000 0.71'
gzip -n sweep.txt
ln -s boards/psu/psu.sch current
ln -s boards/clock/clock.sch oldclock
chmod 755 scripts/measure.py scripts/tidy.sh
chmod 600 .benchrc
chmod 444 prices.txt

age=1
while IFS= read -r f; do
  case $age in 6) age=10 ;; 13) age=17 ;; 27) age=35 ;; 57) age=65 ;; 86) age=100 ;; esac
  touch -d "$age days ago" "$f"
  age=$((age + 1))
done < <(find . -type f | LC_ALL=C sort -r)
