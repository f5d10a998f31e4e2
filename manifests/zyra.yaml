# What the parser of the Zyra toolkit does not say. The format is in docs/manifests.md.
commands:
  "*":
    arguments:
      --help: { help: Show the help, hidden: true }
      --verbose: { help: Log in more detail, cues: [verbose, verbosely, debug output, detailed logging, debug logging] }
      --quiet: { help: Log only errors, cues: [quiet, quietly, silently, no log noise, no chatter, no logs, no log messages, no messages, no output, only errors] }
      --trace: { help: Print each step as it runs, cues: [trace, tracing] }
      --header:
        help: "An extra HTTP header, as 'Name: value'"
        kind: header
        cues: [header]
      --auth:
        help: HTTP authentication, as bearer:TOKEN or basic:USER:PASSWORD
        kind: name
        secret: true
        template: "bearer:{}"
        templates: { "basic:{}": [basic] }
        shapes: ["bearer:*", "basic:*"]
        cues: [bearer, token, bearer token, auth, authenticate, authorization, api key]
      --credential:
        help: A credential as SLOT=VALUE, where VALUE may be $VARIABLE or @KEY
        kind: pair
        secret: true
        cues: [credential]
      --credential-file:
        help: A dotenv file in which @KEY credentials are looked up
        kind: file
        role: input
        formats: [env]
        cues: [credential, credentials file, secrets, dotenv]
      --user: { help: The FTP user name, kind: name, cues: [user _, username _, user name _, login _, log in as _, login as _, sign in as _, account _, _ account] }
      --password: { help: The FTP password, kind: name, secret: true, cues: [password, pass _, pw _] }
      --unsigned:
        help: Read a public S3 bucket with no AWS credentials
        cues: [unsigned, anon, anonymous, anonymously, public bucket, bucket is public, open bucket, open data, "it's public", no sign, no credentials, no creds, no aws, no account, no keys, no auth, no authentication, no login, no logging in, no signature]
      --output-names:
        help: A file name for each of --inputs, in their order
        kind: file
        path_arg: false
        cues: [name them, named, naming them, call them, output names, names, rename]
      --width: { help: Width in pixels, parts: [width], cues: [width, _ wide, _ px wide, _ pixels wide, _ px across, _ pixels across, size, resolution] }
      --height: { help: Height in pixels, parts: [height], cues: [height _, _ tall, _ high, _ px tall, _ px high, _ pixels tall, _ pixels high, _ down] }
      --dpi: { help: Dots per inch, cues: [_ dpi, dpi _, dots per inch] }
      --fps: { help: Frames a second, cues: [_ fps, fps _, _ frames per second, _ frames a second, _ frames sec, _ per second, _ images per second, frame rate, framerate] }
      --backend:
        help: The library that decodes GRIB2
        cues: [backend, decoder, with _, using _, use _, via _, try _, through _]
      --dataset-id: { help: The dataset's id, kind: name, cues: [dataset id, id, entry, dataset _, identifier, _ entry, for _, _ in] }
      --vimeo-uri: { help: "The video's Vimeo URI, such as /videos/123", kind: name, shapes: ["/videos/*"], cues: [vimeo uri, vimeo] }
      --frames-meta: { help: The JSON inventory of a folder of frames, kind: file, role: input, formats: [json], cues: [metadata, meta, inventory, based on, according to] }
      --read-frames-meta-stdin: { help: Read the frame inventory from standard input, cues: [stdin, standard input] }
      --profile: { help: A bundled profile of sources, kind: name, cues: [profile _, _ profile], values: { sos: [sos profile, profile sos], gibs: [], pygeoapi: [] } }
      --profile-file: { help: A JSON profile of sources, kind: file, role: input, formats: [json], cues: [profile] }
      --enrich:
        help: How deeply to look into each dataset
        cues: [enrich, enrichment, level]
        values: { shallow: [shallow, shallowly, light], capabilities: [capabilities], probe: [probe, probing, deep] }
      --enrich-timeout: { help: Seconds to spend on each dataset, kind: seconds, cues: [timeout, per item, give up after] }
      --enrich-workers: { help: How many datasets to look into at once, cues: [workers, threads, parallel, at once, at a time] }
      --cache-ttl: { help: Seconds for which findings are cached, kind: seconds, cues: [cache, ttl] }
      --offline: { help: Use no network while enriching, cues: [offline, no network, no internet, no online] }
      --https-only: { help: Probe only over HTTPS, cues: [https only, only https, require https] }
      --allow-host: { help: A host suffix that may be probed, kind: name, shapes: ["*[a-z].[a-z]*"], cues: [allow, only host, permit, restrict] }
      --deny-host: { help: A host suffix that must not be probed, kind: name, shapes: ["*[a-z].[a-z]*"], cues: [deny, block, never, skip, avoid, exclude] }
      --max-probe-bytes: { help: Probe nothing larger than this, kind: bytes, cues: [larger than, bigger than, over, bytes] }
      --provider: { help: The language model's vendor, kind: name, cues: [provider], values: { ollama: [], openai: [], gemini: [], vertex: [], mock: [] } }
      --model: { help: The language model, kind: name, cues: [model _, _ model] }
      --base-url: { help: The language model's endpoint, kind: url, cues: [base url, endpoint, server] }
      --max-workers: { help: How many jobs may run at once, cues: [workers, parallel, at once, at a time, concurrent, concurrently, jobs] }
      --max-rounds: { help: How many rounds of review to run, cues: [rounds, review rounds] }
      --guardrails: { help: A Guardrails schema to check outputs against, kind: file, role: input, formats: [rail], cues: [guardrails] }
      --strict-guardrails: { help: Fail if the guardrails are broken, cues: [strict guardrails, guardrails fail, fail guardrails, enforce guardrails] }
      --memory: { help: An SQLite file that records provenance, kind: file, role: output, formats: [db], cues: [provenance, memory] }
  "":
    description: The Zyra data toolkit
    effects: [reads]

  # Getting data
  acquire *:
    effects: [network]
    arguments:
      --output: { help: "The file to write, or - for standard output", kind: file, role: output, values: { "-": [stdout, standard output, to the terminal] } }
      --output-dir: { help: The folder for several downloads, kind: folder, role: output }
      --sync-dir: { kind: folder, role: output, cues: [sync, mirror, synchronize, in sync, up to date, refresh, update] }
      --manifest: { help: A text file with one URL a line, kind: file, role: input, formats: [txt], cues: [listed in _, manifest, urls in _, list of urls, one per line, paths in _, links in _] }
      --inputs: { help: Several URLs to download, kind: url, role: input }
      --list:
        help: List what is there instead of downloading it
        cues: [list, ls, listing, which files, what files, which keys, which objects, what datasets, which datasets, what under, what in, what on, "what is available", linked, enumerate, browse, anything in, show directory, show folder, no download, print urls, show files, offer, names of]
      --pattern:
        help: Keep only names that match this regular expression
        kind: regex
        cues: [matching, match, pattern, regex, contain _, containing _, with _, have _, has _, _ in them, _ in the name, _ in their name, _ in the path, _ in the filename, filtered to _, filter on _, _ files, mention _, filter, include _]
      --since: { help: Keep only files dated from this day on, kind: date, parts: [low], cues: [since, from, after, starting, _ or later, no earlier than, newer than, onwards, onward, later than] }
      --until: { help: Keep only files dated up to this day, kind: date, parts: [high], cues: [until, before, no after, no later than, _ or earlier, cutoff, up to, through, older than, ending, till] }
      --since-period: { help: "Keep only files from this last period, such as P7D", kind: duration, cues: [last _, past _, previous _, last, past, previous, recent, back, since _, worth] }
      --date-format: { help: "How names carry their date, in strftime form", kind: date_format, cues: [date format, datefmt, dates] }
      --overwrite-existing: { help: Replace every local file, cues: [overwrite, unconditionally, clobber, replace everything, replace all, force, redownload everything] }
      --recheck-existing: { help: Compare sizes to decide what to download again, cues: [recheck, re-check, compare sizes, compare file sizes, comparing size, check sizes, size differs] }
      --min-remote-size: { help: Replace a file if the remote one is larger by these bytes or percent, kind: bytes, cues: [bigger, larger, at least] }
      --prefer-remote: { help: Take the remote file whenever there is a local one too, cues: [prefer remote, prefer server, remote wins, server wins, remote win, prioritize remote, favour remote, favor remote] }
      --skip-if-local-done: { help: Leave files that have a .done marker alone, cues: [done marker, marked done, done file, no done] }
  acquire http, acquire s3, acquire ftp:
    bridge: true
    exclusive:
      - { arguments: [--output, --list, --output-dir, --sync-dir], advised: true }
      - { arguments: [--inputs, --manifest, --list], advised: true }
    needs:
      - { when: --inputs, any: [--output-dir] }
      - { any: [--inputs], advice: allow }
      - { when: --manifest, any: [--output-dir] }
      - { any: [--list, --sync-dir], when: --pattern, advice: add }
      - { any: [--list, --sync-dir], when: --since, advice: add }
      - { any: [--list, --sync-dir], when: --since-period, advice: add }
  acquire http:
    description: Download files over HTTP or HTTPS, or list the links on a page
    phrases: [download, fetch, grab, retrieve, pull down, pull, get, wget, curl, local copy, save locally, http, https, index page, links, linked, web page]
    needs:
      - { when: --inputs, any: [url], advice: repeat }
      - { when: url, is: [folder], any: [--list], advice: add }
    arguments:
      url: { help: The address of the file or page, kind: url, role: input, formats: ["http:", "https:"] }
      --inputs: { formats: ["http:", "https:"] }
  acquire s3:
    description: Download objects from Amazon S3, or list the keys under a prefix
    phrases: [download, fetch, grab, retrieve, pull down, pull, get, local copy, save locally, from s3, from bucket, s3 object, list bucket, keys]
    needs:
      - { any: [--url, --bucket] }
      - { when: --inputs, any: [--url], advice: repeat }
      - { when: --url, is: [folder], any: [--list], advice: add }
    arguments:
      --url: { help: "The object or prefix, as s3://bucket/key", kind: url, role: input, formats: ["s3:"] }
      --inputs: { formats: ["s3:"] }
  acquire s3, disseminate s3:
    needs:
      - { when: --bucket, any: [--key], unless: [--list, --manifest, --inputs] }
    arguments:
      --bucket: { help: The bucket's name, kind: name, cues: [bucket _, _ bucket] }
      --key: { help: The object's key in --bucket, kind: any, cues: [key _, object _, prefix _, as _] }
  acquire ftp:
    description: Download files over FTP, list a remote folder, or mirror one
    phrases: [download, fetch, grab, retrieve, pull down, pull, get, local copy, save locally, from ftp, ftp server, sync, mirror, synchronize]
    needs:
      - { when: --inputs, any: [path], advice: repeat }
      - { when: path, is: [folder], any: [--list, --sync-dir], advice: add }
    arguments:
      path: { help: "The remote file or folder, as ftp://host/path", kind: url, role: input, formats: ["ftp:"] }
      --inputs: { formats: ["ftp:"] }
      --sync-dir: { help: Mirror the remote folder here; local files that it lacks are deleted, effects: [destructive] }
      --prefer-remote-if-meta-newer: { help: Take the remote file if the frame inventory dates it later, cues: [metadata aware, metadata newer, meta newer, newer according, inventory newer] }
      --recheck-missing-meta: { help: Download again what the frame inventory lacks, cues: [missing metadata, lack metadata, missing from metadata, no metadata entry] }
  acquire http, acquire ftp, acquire s3:
    needs:
      - { any: [--output], unless: [--list, --sync-dir, --output-dir], advice: add }
  acquire thredds:
    description: List, download or mirror the datasets of a THREDDS catalog
    phrases: [thredds, thredds catalog, thredds catalogue, tds, download, fetch, sync, mirror, sub-catalogs, nested catalogs]
    exclusive:
      - { arguments: [--output, --list, --output-dir, --sync-dir], advised: true }
    needs:
      - { any: [--list, --output-dir, --sync-dir, --output], advice: add }
      - { when: --max-depth, any: [--recursive], advice: add }
    arguments:
      catalog_url: { help: The address of a catalog.xml, kind: url, role: input, formats: ["http:", "https:"], shapes: ["*thredds*", "*catalog.xml"] }
      --sync-dir: { help: Keep this folder up to date with the catalog }
      --recursive: { help: Follow the catalogs inside it, cues: [recursive, recursively, recurse, sub-catalogs, subcatalogs, nested, child catalogs, descend, crawl] }
      --max-depth: { help: How many levels of catalogs to follow, cues: [depth, levels, deep] }
  acquire vimeo:
    description: Not implemented by the toolkit
    hidden: true
    arguments:
      video_id: { help: The video's id }
  acquire api:
    description: Call a REST API and save its answer, following pages if need be
    phrases: [api, rest api, endpoint, rest endpoint, call api, hit, query, request, response, pagination, paginated, paginate, pages, openapi]
    needs:
      - { any: [--url, --preset] }
      - { any: [--output], advice: allow }
      - { when: --stream, any: [--output], unless: [--detect-filename], advice: add }
      - { when: --data, any: [--method], advice: add, value: POST }
      - { when: --next-cursor-json-path, any: [--paginate], advice: add, value: cursor }
      - { when: --cursor-param, any: [--paginate], advice: add, value: cursor }
      - { when: --page-size, any: [--paginate], advice: add, value: page }
      - { when: --page-param, any: [--paginate], advice: add, value: page }
      - { when: --resume, any: [--stream], advice: add }
      - { when: --openapi-strict, any: [--openapi-validate], advice: add }
    arguments:
      --url: { help: The endpoint, kind: url, role: input, formats: ["http:", "https:"], shapes: ["*://api.*", "*/api/*", "*/v[0-9]/*"] }
      --output: { formats: [json, jsonl, csv, zip, bin, xml, nc, txt, gz, tar, grib2, tif, png, mp3, ogg, mp4, wav, parquet, pdf, geojson] }
      --preset: { help: Defaults for one service, values: { limitless-lifelogs: [limitless lifelogs, lifelogs], limitless-audio: [limitless audio] } }
      --method:
        help: The HTTP method
        kind: name
        cues: [method]
        values: { POST: [post], PUT: [put to api, put json, put request, http put, a put, method put], PATCH: [patch], DELETE: [delete request, http delete, a delete, method delete] }
      --content-type: { help: The media type of the body, kind: media_type, cues: [content type, as _] }
      --params: { help: "Query parameters, as a=1&b=2", kind: pair, cues: [params, parameters, query string] }
      --since: { help: A start time that a preset passes on }
      --data: { help: "The body, as JSON or @file", kind: file, path_arg: false, template: "@{}", formats: [json, xml, txt], cues: [body, payload, send _, post _, json in _] }
      --paginate:
        help: How the API splits its answer into pages
        values: { page: [page number, page numbers, numbered pages, page by page, page-based, page parameter, page pagination, page through], cursor: [cursor], link: [link header, link headers, rel next, link pagination, next links, by link, link ndjson, link-based] }
      --page-param: { help: The parameter that holds the page number, kind: name, cues: [page param _, page parameter _, page number parameter _] }
      --page-start: { help: The first page's number, cues: [start page, starting page, first page, from page, start at, pages start] }
      --page-size-param: { help: The parameter that holds the page size, kind: name, shapes: [per_page, page_size, pageSize, limit], cues: [size param _, size parameter _, via _] }
      --page-size: { help: Items on a page, cues: [page size, _ per page, _ items per page, _ records per page, _ a page, pages of _, _ at a time] }
      --empty-json-path: { help: The list that is empty on the last page, kind: name, cues: [_ is empty, _ comes back empty, empty _, until _] }
      --cursor-param: { help: The parameter that holds the cursor, kind: name, cues: [cursor param _, cursor parameter _, _ parameter, _ param, pass back as _] }
      --next-cursor-json-path: { help: Where an answer holds the next cursor, kind: name, shapes: ["*[a-z].[a-z]*"], cues: [next cursor, cursor at _, cursor in _, cursor under _, next token] }
      --link-rel: { help: The Link relation to follow, kind: name, cues: [rel _, relation _] }
      --newline-json: { help: Write each page as one line of JSON, cues: [newline, ndjson, json lines, page per line, one per line, line per page, jsonl] }
      --pretty: { help: Indent the JSON, cues: [pretty, indented] }
      --stream: { help: Write the answer as it arrives, cues: [stream, streaming] }
      --detect-filename: { help: Name the file from the answer's headers, cues: [detect filename, infer filename, filename from, server name the file, name from the server, server filename] }
      --accept: { help: The media type to ask for, kind: media_type, cues: [accept, ask for] }
      --expect-content-type: { help: Fail unless the answer has this media type, kind: media_type, cues: [expect, expect content type, unless content type, fail unless, fail if, make sure, must be, verify] }
      --head-first: { help: Check with a HEAD request first, cues: [head request, head first, preflight] }
      --resume: { help: Go on with a download that broke off, cues: [resume, pick up where, continue where] }
      --progress: { help: Show progress, cues: [progress] }
      --openapi-help: { help: Print what the endpoint's OpenAPI description requires, cues: [what parameters, which parameters, what params, required parameters, openapi help, parameters require, required fields, optional fields] }
      --openapi-validate: { help: Check the request against the OpenAPI description, cues: [validate, check against] }
      --openapi-strict: { help: Fail if that check finds something, cues: [strict, strictly, fail on, fail if, non-zero, nonzero] }
      --openapi-url: { help: Where the OpenAPI description is, kind: url, shapes: ["*openapi*", "*swagger*"], cues: [spec, openapi] }
      --start: { help: The start time for a preset, kind: date, cues: [start, from] }
      --end: { help: The end time for a preset, kind: date, cues: [end, to _] }
      --duration: { help: How much audio to get, kind: duration, cues: [duration, of audio, for _] }
      --audio-source: { help: The device that recorded the audio }
      --timeout: { help: Seconds to wait for an answer, kind: seconds, cues: [timeout, time out, wait, give up after] }
      --max-retries: { help: How often to try again, cues: [retry, retries, attempts, _ times] }
      --retry-backoff: { help: Seconds between tries, kind: seconds, cues: [backoff, back off, between] }
      --allow-non-2xx: { help: Succeed whatever the HTTP status, cues: [non-2xx, no 2xx, error status, no fail, even if error, "404", ignore errors] }

  # Processing
  process *:
    effects: [reads]
    arguments:
      --output: { help: "The JSON file to write, or - for standard output", kind: file, role: output, formats: [json] }
      --output-dir: { help: The folder for the results, kind: folder, role: output }
  process decode-grib2, process extract-variable, process convert-format:
    arguments:
      file_or_url: { help: A GRIB2 file or URL, kind: file, role: input, formats: [grib2, "http:", "https:", "s3:"] }
      --pattern: { help: Fetch only the records whose .idx line matches, kind: regex, shapes: [":*:*"], cues: [idx, matching, records, pattern, regex] }
      --stdout: { help: Write the data to standard output, cues: [stdout, standard output, pipe] }
  process decode-grib2:
    description: Print what a GRIB2 file holds
    phrases: [decode, raw bytes, inspect, what inside, what in, contents, grib metadata, metadata, summarize, describe, look inside, peek, examine, which variables, what variables, what fields, info]
    arguments:
      --raw: { help: Write the GRIB2 bytes to standard output, cues: [raw, bytes, raw bytes] }
  process extract-variable:
    description: Pick one variable out of a GRIB2 file; it writes no file
    phrases: [extract, extract variable, stdout, pull out, pick out, isolate, single out, find variable]
    needs:
      - { when: --format, any: [--stdout], advice: add }
    arguments:
      pattern: { help: A regular expression for the variable's name, kind: regex, cues: [variable _, _ variable, field _, _ field, extract _, pull _, isolate _, _ out of, _ from, matching _] }
      --format: { help: The format for --stdout, values: { grib2: [as grib2, in grib2, grib2 form, grib2 bytes, grib2 format, as grib, still grib], netcdf: [netcdf] } }
  process convert-format:
    description: Convert GRIB2 to NetCDF or GeoTIFF
    effects: [writes]
    bridge: true
    phrases: [convert, conversion, turn into, netcdf, geotiff, grib to, batch convert, transform]
    exclusive:
      - { arguments: [file_or_url, --inputs], advised: true }
      - { arguments: [--output, --output-dir, --stdout], advised: true }
    needs:
      - { any: [file_or_url, --inputs] }
      - { when: file_or_url, any: [--output, --stdout], unless: [--inputs] }
      - { when: --inputs, any: [--output-dir] }
    arguments:
      file_or_url: { refuses: [nc, tif, csv, png, json] }
      format: { help: The format to write, values: { netcdf: [netcdf, nc, netcdf4], geotiff: [geotiff, tif, tiff, geo tiff] } }
      --output: { help: The file to write, formats: [nc, tif] }
      --inputs: { help: Several GRIB2 files or URLs, kind: file, role: input, formats: [grib2, "http:", "https:", "s3:"] }
      --var: { help: Keep only this variable, kind: name, cues: [variable _, _ variable, var _, field _, _ field, only _, just _, _ only, _ from] }
  process pad-missing:
    description: Fill the gaps in a series of frames with stand-in images
    effects: [writes]
    phrases: [pad, fill, fill gaps, fill in, fill missing, fill holes, placeholder, placeholder frames, filler, backfill, plug gaps, patch gaps, stand-in]
    needs:
      - { when: --basemap, any: [--fill-mode], advice: add, value: basemap }
    arguments:
      --output-dir: { help: The folder that gets the new frames }
      --fill-mode:
        help: What a stand-in frame shows
        values: { blank: [blank, empty frames, transparent], solid: [solid], basemap: [], nearest: [nearest, closest, neighbouring, neighboring, adjacent, duplicate, duplicating] }
      --basemap:
        help: The image or colour for the basemap and solid modes
        kind: any
        shapes: ["*.jpg", "*.png", "#*", "pkg:*", black, white, gray, grey, red, blue, green, navy]
        cues: [basemap, background, colour _, color _, solid _]
      --indicator: { help: "A mark on each stand-in, such as watermark:TEXT", kind: name, template: "watermark:{}", shapes: ["watermark:*", "badge:*"], cues: [watermark, _ watermark, stamped _, marked _, labelled _, labeled _, indicator, saying _] }
      --overwrite: { help: Replace frames that exist, cues: [overwrite, replace existing, clobber] }
      --dry-run: { help: Only say which frames would be made, cues: [dry run, would, preview, no write, no create] }
      --json-report: { help: A JSON file that sums up what was done, kind: file, role: output, formats: [json], cues: [report, summary] }
  process reproject:
    description: Warp an image or GeoTIFF to another map projection
    effects: [writes]
    phrases: [reproject, reprojection, warp, projection, equirectangular, lat lon, plate carree, web mercator]
    exclusive:
      - { arguments: [--input, --inputs], advised: true }
      - { arguments: [--output, --output-dir], advised: true }
    needs:
      - { any: [--input, --inputs] }
      - { when: --input, any: [--output] }
      - { when: --inputs, any: [--output-dir] }
      - { when: --bounds, any: [--s-srs], advice: ask }
    arguments:
      --input: { help: The raster to warp, kind: file, role: input, formats: [tif, png, jpg] }
      --inputs: { help: Several rasters, kind: file, role: input, formats: [tif, png, jpg] }
      --output: { help: The raster to write, formats: [tif, png, jpg] }
      --s-srs: { help: The projection that the source is in, kind: name, shapes: ["EPSG:*", "epsg:*", "ESRI:*"], cues: [source, from _, is in _, it in _, is _, its _, currently, native, really, actually] }
      --t-srs:
        help: The projection to warp to
        kind: name
        shapes: ["EPSG:*", "epsg:*", "ESRI:*"]
        cues: [target, to _, into _, onto _, in _, needs _, wants _]
        values: { "EPSG:3857": [web mercator] }
      --bounds: { help: "The source's edges, as west south east north", kind: bounds, parts: [west, south, east, north], cues: [source bounds, source extent, its bounds, covers, spans, no georeferencing, no geotransform, no georeferenced, corners] }
      --dst-bounds:
        help: "The result's edges, as west south east north, or auto"
        kind: bounds
        parts: [west, south, east, north]
        cues: [onto, crop, clip, target, output bounds, output extent, limit, region, window, destination, restrict, to _]
        values: { auto: [auto, automatically, crop to the region, crop to source, own footprint, own extent, crop footprint] }
      --resampling: { help: How pixels are interpolated, values: { nearest: [nearest, categorical, nearest neighbour, nearest neighbor], bilinear: [] } }
      --dst-nodata: { help: The value outside the source's footprint, cues: [nodata, no data, outside, fill], values: { nan: [] } }
  process api-json:
    description: Turn JSON records into CSV or JSON Lines
    phrases: [json to csv, to csv, into csv, a csv, flatten, records, table, tabulate, spreadsheet, explode, json lines, jsonl, rows, columns, convert json]
    needs:
      - { any: [--output], advice: add }
    arguments:
      file_or_url: { help: A JSON or JSON Lines file or URL, kind: file, role: input, formats: [json, jsonl, geojson, "http:", "https:"] }
      --output: { help: "The file to write, or - for standard output", formats: [csv, jsonl] }
      --records-path: { help: The dotted path of the list of records, kind: name, shapes: ["*[a-z].[a-z]*"], cues: [records, records _, records under _, records in _, records at _, records live _, records path, under _, rows in _, rows at _, list at _, array at _, live in _, live at _, sit in _, _ key, _ array, _ list, inside _] }
      --preset: { help: Defaults for one service, values: { limitless-lifelogs: [limitless, lifelogs] } }
      --fields: { help: "The columns to keep, with commas between", kind: list, cues: [fields, columns, with _, keep _, keeping _, only _, just _, want _] }
      --flatten: { help: Turn nested objects into columns, cues: [flatten, flattened, flat] }
      --explode: { help: A list that becomes one row for each item, kind: name, cues: [explode _, exploding _, _ item, each _, every _, field _, array called _, array named _, _ array, unnest _, expand _, row per, row for each] }
      --derived:
        help: Extra columns that are computed
        kind: list
        shapes: ["*_count"]
        cues: [derived, computed]
        values: { word_count: [word count], sentence_count: [sentence count], tool_calls_count: [tool calls count] }
      --format: { help: The format to write, values: { jsonl: [json lines, as jsonl, to jsonl], csv: [] } }
      --strict: { help: Fail if a field is missing, cues: [strict, strictly, fail if, error if, error on, fail on, error out] }
  process video-transcode:
    description: Re-encode videos with FFmpeg
    effects: [writes]
    phrases: [transcode, re-encode, reencode, convert video, convert, version of, resize, downscale, shrink, compress video, webm, remux, videos, clips, batch conversion, legacy preset, image sequence]
    needs:
      - { any: [--output], advice: add }
    arguments:
      input: { help: "A video, a folder of videos, or a pattern of videos or pictures", kind: path, role: input, formats: [mp4, mov, avi, mpg, webm, mkv, m4v, wmv, flv], shapes: ["*%*d*", "*[*]*.png", "*[*]*.jpg"] }
      --output: { help: "The video to write, or a folder for several", kind: path, formats: [mp4, webm, mov, mpg] }
      --to: { help: The container, values: { mp4: [to mp4, as mp4, into mp4], webm: [], mov: [to mov, as mov, into mov, quicktime], mpg: [to mpg, as mpg, to mpeg] } }
      --codec:
        help: The video codec
        values: { h264: [h264, h 264, x264, avc], hevc: [hevc, h265, h 265, x265], vp9: [], av1: [], libxvid: [libxvid, xvid], mpeg2video: [mpeg2video, mpeg2, mpeg 2] }
      --audio-codec: { help: The audio codec, kind: name, cues: [audio codec _, _ audio, audio as _], values: { aac: [], libopus: [], opus: [] } }
      --audio-bitrate: { help: "The audio's bit rate, such as 192k", kind: bitrate, shapes: ["*[0-9][kK]"], cues: [audio, audio bitrate, sound] }
      --scale: { help: "The size, as WIDTHxHEIGHT or a height", kind: size, shapes: ["[0-9]*[0-9]:[-0-9]*"], cues: [scale, resize, downscale, size], values: { "720": [720p], "1080": [1080p], "480": [480p] } }
      --framerate: { help: Another name for --fps, hidden: true }
      --bitrate: { help: "The video's bit rate, such as 8M", kind: bitrate, shapes: ["*[0-9][kKmM]"], cues: [bitrate, bit rate, video bitrate, at _] }
      --pix-fmt: { help: The pixel format, kind: name, shapes: ["yuv*", "rgb[0-9a]*"], cues: [pixel format, pix fmt] }
      --preset: { help: The encoder's speed preset, kind: name, cues: [preset _, _ preset, _ encoder preset], values: { ultrafast: [], veryfast: [], veryslow: [], slow: [slow preset, preset slow], fast: [fast preset, preset fast] } }
      --crf: { help: The constant rate factor; lower is better, cues: [crf, rate factor, quality] }
      --gop: { help: Frames between keyframes, cues: [gop, keyframe, keyframes, key frame] }
      --extra-args: { help: More arguments for FFmpeg, kind: any, effects: [unknown], cues: [extra args, ffmpeg arguments, ffmpeg flag, pass ffmpeg] }
      --metadata-out: { help: A JSON file for what ffprobe finds, kind: file, role: output, formats: [json], cues: [ffprobe, metadata, info] }
      --write-metadata: { help: Report what ffprobe finds, cues: [write metadata, emit metadata, print metadata] }
      --sos-legacy: { help: Use the settings of older Science On a Sphere systems, cues: [sos legacy, legacy preset|settings|defaults|profile|mode, old sos, older sos, sos settings, sos defaults] }
      --no-overwrite: { help: Leave existing outputs alone, cues: [no overwrite, no clobber, no replace, no existing] }
    exclusive:
      - { arguments: [--metadata-out, --write-metadata], advised: true }
  process audio-transcode, process audio-metadata:
    arguments:
      input: { help: An audio file, kind: file, role: input, formats: [wav, mp3, ogg, flac, m4a, aac, aiff, opus, wma] }
  process audio-transcode:
    description: Convert an audio file to WAV, MP3 or Ogg
    effects: [writes]
    phrases: [convert, transcode, convert audio, resample, downsample, mp3, to wav, to ogg, re-encode, turn into, downmix]
    arguments:
      --output: { help: The audio file to write, formats: [wav, mp3, ogg] }
      --to: { help: The format to write, values: { wav: [to wav, as wav, into wav], mp3: [], ogg: [to ogg, as ogg, into ogg, an ogg, vorbis] } }
      --sample-rate: { help: Samples a second, kind: hertz, cues: [sample rate, hz, sampling, resample] }
      --mono: { help: Write one channel, cues: [mono, single channel, one channel] }
      --stereo: { help: Write two channels, cues: [stereo, two channels, both channels] }
  process audio-metadata:
    description: Report an audio file's duration, codec, bit rate and channels
    phrases: [audio metadata, metadata, duration, how long, codec, what bitrate, what sample rate, channels, probe, ffprobe, length, audio info, details, properties, specs, inspect]
    needs:
      - { any: [--output], advice: allow }
  process metadata, process scan-frames:
    description: Report the time span, count and gaps of a folder of frames
    needs:
      - { any: [--output], advice: allow }
    arguments:
      --frames-dir: { help: The folder of frames, kind: folder, role: input, cues: [frames in _, images in _, scan _] }
      --pattern: { help: Count only names that match this regular expression, kind: regex, cues: [matching, match, pattern, regex, containing _] }
      --datetime-format: { help: "How names carry their time, in strftime form", kind: date_format, cues: [timestamps, dates, format] }
      --period-seconds: { help: The seconds expected between frames, kind: seconds, cues: [every, cadence, interval, period, per, apart, spacing] }
  process metadata:
    hidden: true
  process scan-frames:
    phrases: [scan, scan frames, inventory, frame inventory, frames metadata, frame summary, summarize frames, summarise frames, frames missing, missing frames, which missing, are missing, any gaps, find gaps, check gaps, holes, time span, date range, how many frames, count frames, cadence, first and last, frames start, frames cover, audit, index frames]
  process enrich-metadata:
    description: Add a dataset id and a Vimeo URI to a frame inventory
    phrases: [enrich metadata, enrich, stamp, tag, label, annotate, add dataset id, attach, embed, frames metadata]
    needs:
      - { any: [--output], advice: allow }
    arguments:
      --read-vimeo-uri: { help: Read the Vimeo URI from standard input, cues: [uri from|on stdin, uri from|on standard input] }
  process enrich-datasets:
    description: Add details to a list of dataset search results
    effects: [network]
    phrases: [enrich, enrichment, enrich datasets, dataset items, items, search results]
    needs:
      - { any: [--output], advice: allow }
    arguments:
      --items-file: { help: A JSON list of datasets, kind: file, role: input, formats: [json], cues: [items] }
  process update-dataset-json:
    description: Change one entry's times and link in a dataset.json
    phrases: [update, update entry, change entry, entry, update dataset, dataset json, set start, start time, end time, bump, playlist]
    needs:
      - { any: [--output], advice: allow }
    arguments:
      --input-url: { help: The address of the dataset.json, kind: url, role: input, shapes: ["*.json"], formats: ["http:", "https:", "s3:"] }
      --input-file: { help: The dataset.json, kind: file, role: input, formats: [json], shapes: ["*dataset*"], cues: [in _, update _] }
      --meta: { help: A frame inventory with the new times, kind: file, role: input, formats: [json], shapes: ["*meta*"], cues: [metadata, meta, from _, using _, times] }
      --read-meta-stdin: { help: Read the inventory from standard input, cues: [stdin, standard input] }
      --start: { help: The new start time, kind: date, parts: [low], cues: [start, starts, begin, from] }
      --end: { help: The new end time, kind: date, parts: [high], cues: [end, ends, until, finish] }
      --no-set-data-link: { help: Leave the entry's link alone, cues: [no datalink, no data link, no link, leave datalink, leave link, keep link, keep datalink] }

  # Pictures
  visualize *:
    effects: [writes]
    arguments:
      --input: { help: The data to draw, kind: file, role: input, formats: [nc, npy, tif], refuses: [url, stdin, grib2] }
      --inputs: { help: "Several files to draw, one picture each", kind: file, role: input, formats: [nc, npy, tif], refuses: [url, stdin, grib2] }
      --output: { help: The picture to write, kind: file, role: output, formats: [png, jpg, svg, pdf] }
      --output-dir: { help: The folder for the pictures, kind: folder, role: output }
      --var:
        help: The NetCDF variable to draw
        kind: name
        cues: [variable _, _ variable, var _, _ var, field _, _ field, of _, for _, _ from, _ in, _ out of, plot _, show _, render _, draw _, map _, animate _, contour _, heatmap _, _ heatmap, _ contours]
      --band: { help: The GeoTIFF band to draw, cues: [band] }
      --basemap: { help: An image to draw the data over, kind: file, formats: [jpg, png], cues: [basemap, base map, background, backdrop, over _, on top of _, underneath] }
      --extent: { help: "The data's edges, as west east south north", kind: bounds, parts: [west, east, south, north], cues: [extent, bounds, bbox, bounding box, covers, region] }
      --cmap:
        help: A Matplotlib colour map
        kind: name
        shapes: ["*_r"]
        cues: [colormap, colourmap, color map, colour map, cmap, palette, _ colors, _ colours, color scheme, colour scheme, _ color ramp, _ colour ramp]
        values: { viridis: [], plasma: [], inferno: [], magma: [], cividis: [], turbo: [], jet: [in jet, jet colors], gray: [in gray], coolwarm: [], RdBu: [], RdYlBu: [], RdYlGn: [], BrBG: [], PuOr: [], PiYG: [], PRGn: [], Spectral: [], YlOrRd: [], YlOrBr: [], YlGnBu: [], YlGn: [], GnBu: [], BuPu: [], PuBu: [], OrRd: [], bwr: [], seismic: [in seismic], Blues: [in blues], Greens: [in greens], Reds: [in reds], Greys: [in greys], Oranges: [in oranges], Purples: [in purples], cubehelix: [], twilight: [], gist_earth: [], terrain: [terrain colormap|colors|cmap|palette], hot: [hot colormap|cmap], rainbow: [] }
      --cmap-file: { help: A JSON palette, kind: file, role: input, formats: [json, "http:", "https:", "s3:"], cues: [palette, colormap, colours, colors, classes] }
      --legend-file: { help: Also write the colour bar as its own picture, kind: file, role: output, formats: [png], shapes: ["*legend*"], cues: [legend, standalone colorbar, separate colorbar] }
      --legend-orientation: { help: Which way that legend runs }
      --vmin: { help: The value at the bottom of the colour scale, kind: float, parts: [low], cues: [vmin, min, minimum, lowest, no below, lower, floor, bottom, start at, range _, scale from _, limits] }
      --vmax: { help: The value at the top of the colour scale, kind: float, parts: [high], cues: [vmax, max, maximum, highest, no above, upper, cap, capped, top, ceiling, saturate, up to] }
      --data-encoded: { help: Write the values as grey levels instead of colours, cues: [data-encoded, value-exact, luma] }
      --color-scale-file: { help: Also write the scale of a data-encoded picture as JSON, kind: file, role: output, formats: [json], cues: [sidecar, colour scale, color scale] }
      --colorbar: { help: Add a colour bar, cues: [colorbar, cbar, colourbar, color bar, colour bar, scale bar] }
      --label: { help: The colour bar's label, kind: text, cues: [label, labelled, labeled, titled, caption, reading _, saying _] }
      --units: { help: The colour bar's units, kind: any, cues: [units, unit _] }
      --features: { help: "Map features out of coastline, borders and gridlines, with commas between", kind: list, members: [coastline, borders, gridlines], cues: [features, only, just, with _] }
      --no-coastline: { help: Draw no coastlines, cues: [no coastline, no coasts, no coast lines, no shorelines, coastlines off, drop|remove coastlines] }
      --no-borders: { help: Draw no borders, cues: [no borders, no boundaries, no frontiers, borders off, drop|remove borders] }
      --no-gridlines: { help: Draw no grid lines, cues: [no gridlines, no grid, no graticule, gridlines off, drop|remove gridlines] }
      --xarray-engine: { help: The library that reads NetCDF, kind: name, cues: [engine _, _ engine], values: { h5netcdf: [], scipy: [], netcdf4: [netcdf4 engine, engine netcdf4] } }
      --map-type: { help: Whether the background is an image or web tiles, values: { tile: [tile, tiles, tiled], image: [image map type] } }
      --tile-source: { help: The provider of web tiles, kind: name, effects: [network], shapes: ["?*.[A-Z]*"], cues: [tile source, tiles from _, _ tiles, provider] }
      --tile-zoom: { help: The zoom level of web tiles, cues: [zoom] }
      --timestamp: { help: A time to print on the picture, kind: any, cues: [timestamp, stamp, stamped, time label] }
      --timestamp-loc:
        help: The corner for the time
        values: { upper_left: [upper left, top left], upper_right: [upper right, top right], lower_left: [lower left, bottom left, down left], lower_right: [lower right, bottom right] }
      --crs: { help: The projection that the data is in, kind: name, shapes: ["EPSG:*", "epsg:*"], cues: [crs, projection] }
      --reproject: { help: Try to warp the data to latitude and longitude, cues: [reproject it, reprojecting, reprojected, with reprojection] }
      --uvar: { help: The variable with the eastward component, kind: name, shapes: ["[uU]", "[uU][0-9_gGoOwWaAcCbB]*", "*_[uU]", "east*", "*_east*"], cues: [uvar, eastward, zonal, u component, u _] }
      --vvar: { help: The variable with the northward component, kind: name, shapes: ["[vV]", "[vV][0-9_gGoOwWcCbB]*", "[vV][aA]", "[vV]as", "*_[vV]", "north*", "*_north*"], cues: [vvar, northward, meridional, v component, v _] }
      --u: { help: A NumPy file with the eastward component, kind: file, role: input, formats: [npy], shapes: ["[uU][._0-9]*", "*_[uU].*", "*east*"], cues: [u, eastward, zonal] }
      --v: { help: A NumPy file with the northward component, kind: file, role: input, formats: [npy], shapes: ["[vV][._0-9]*", "*_[vV].*", "*north*"], cues: [v, northward, meridional] }
      --density: { help: The share of grid points that get an arrow, cues: [density] }
      --scale: { help: The scale of the arrows, kind: float, cues: [arrow scale, scale _] }
      --color:
        help: The colour of arrows and lines
        kind: name
        shapes: ["#*"]
        cues: [color _, colour _, colored _, coloured _]
        values: { black: [], white: [], red: [], blue: [], navy: [], green: [], orange: [], yellow: [], purple: [], teal: [], cyan: [], magenta: [], crimson: [], gray: [], grey: [], brown: [], gold: [] }
      --streamlines: { help: Draw streamlines instead of arrows, cues: [streamlines, stream lines, streamplot, flow lines] }
  visualize heatmap, visualize contour, visualize vector, visualize sos:
    exclusive:
      - { arguments: [--output, --output-dir], advised: true }
    needs:
      - { when: --input, any: [--output], unless: [--inputs] }
      - { when: --inputs, any: [--output-dir] }
  visualize heatmap, visualize contour, visualize vector, visualize sos, visualize animate:
    exclusive:
      - { arguments: [--input, --inputs, --u], advised: true }
    needs:
      - { when: --tile-zoom, any: [--map-type], advice: add, value: tile }
      - { when: --tile-source, any: [--map-type], advice: add, value: tile }
  visualize heatmap, visualize contour, visualize sos:
    needs:
      - { any: [--input, --inputs] }
      - { when: --inputs, is: [nc], any: [--var] }
  visualize heatmap, visualize contour, visualize sos, visualize timeseries:
    needs:
      - { when: --input, is: [nc], any: [--var] }
  visualize heatmap, visualize contour, visualize animate, visualize interactive:
    needs:
      - { when: --label, any: [--colorbar], advice: add }
      - { when: --units, any: [--colorbar], advice: add }
  visualize heatmap:
    description: Draw gridded data as a coloured map
    phrases: [heatmap, hmap, heat map, map of, map, plot, picture of, image of, render, draw, visualize, false color, shaded, quicklook, data-encoded]
  visualize contour:
    description: Draw gridded data as contour lines or filled contours
    phrases: [contour, contour plot, contour map, isolines, isobars, isotherms, isopleths, isohyets, isobaths, contourf]
    arguments:
      --filled: { help: Fill the areas between the lines, cues: [filled, fill, contourf, shaded] }
      --levels: { help: "How many levels, or the levels with commas between", kind: numbers, cues: [levels, lvls, _ contours, _ lines, _ intervals, _ bands, at _, contours at _] }
  visualize timeseries:
    description: Draw a line or scatter chart from a CSV or NetCDF file
    phrases: [time series, timeseries, line chart, line plot, line graph, chart, graph, plot, over time, through time, against, versus, vs, scatter, trend]
    needs:
      - { when: --input, is: [csv], any: [--x] }
      - { when: --input, is: [csv], any: [--y] }
    arguments:
      --input: { formats: [csv, nc] }
      --x:
        help: The CSV column along the horizontal axis
        kind: name
        shapes: ["*time*", "*date*", "year", "month", "day", "hour"]
        cues: [function of column _, against _, versus _, vs _, over _, by _, x _, x column _, x axis _, _ on x, _ on the x, _ as x, _ for x, _ along, function of _, time column _, _ column]
      --y:
        help: The CSV column along the vertical axis
        kind: name
        cues: [_ against, _ versus, _ vs, _ over, _ by, how _, y _, y column _, y axis _, _ on y, _ on the y, _ as y, _ for y, of _, plot _, chart _, graph _, _ column, columns, _ from]
        values: { value: [plot|chart|graph value, value against|versus|vs, time value] }
      --title: { help: The chart's title, kind: text, cues: [title, titled, headed, heading, entitled, called _, call it _] }
      --xlabel: { help: The horizontal axis's label, kind: text, cues: [xlabel, x label, x axis, horizontal axis, label x] }
      --ylabel: { help: The vertical axis's label, kind: text, cues: [ylabel, y label, y axis, vertical axis, label y] }
      --style: { help: Lines or dots, values: { scatter: [scatter, scatterplot, dots, points, markers], line: [line style] } }
    exclusive:
      - { arguments: [--var, --x], advised: true }
      - { arguments: [--var, --y], advised: true }
  visualize vector:
    description: Draw winds or currents as arrows or streamlines
    phrases: [vector, vector field, vectors, quiver, arrows, streamlines, wind, currents, flow, barbs, plot, draw]
    needs:
      - { any: [--input, --inputs, --u] }
      - { when: --u, any: [--v] }
      - { when: --u, any: [--output] }
      - { when: --input, is: [nc], any: [--uvar] }
      - { when: --input, is: [nc], any: [--vvar] }
      - { when: --inputs, is: [nc], any: [--uvar] }
      - { when: --inputs, is: [nc], any: [--vvar] }
    arguments:
      --input, --inputs: { formats: [nc] }
  visualize animate:
    description: Draw a frame for each time step of the data
    phrases: [animate, animation, vector animation, contour animation, heatmap animation, animated, animate through time, animate over time, each time step, every time step, every timestep, each timestep, per time step, particles, particle animation]
    needs:
      - { any: [--input, --inputs, --u] }
      - { any: [--output-dir], unless: [--input, --u] }
      - { any: [--output-dir], advice: add }
      - { when: --particles, any: [--mode], advice: add, value: particles }
      - { when: --uvar, any: [--mode], advice: add, value: vector }
      - { when: --u, any: [--mode], advice: add, value: vector }
      - { when: --u, any: [--v] }
      - { when: --timestamps-csv, any: [--show-timestamp], advice: add }
      - { when: --input, is: [nc], any: [--var, --uvar], advice: add }
      - { when: --inputs, is: [nc], any: [--var, --uvar], advice: add }
      - { when: --uvar, any: [--vvar], advice: add }
    exclusive:
      - { arguments: [--var, --uvar], advised: true }
      - { arguments: [--var, --vvar], advised: true }
    arguments:
      --output: { hidden: true }
      --mode: { help: What kind of picture each frame is, values: { contour: [contour, isolines], vector: [vector, arrows, quiver], particles: [particle, advection], heatmap: [heatmap mode] } }
      --levels: { help: How many contour levels, kind: numbers, cues: [levels] }
      --show-timestamp: { help: Print the time on each frame, cues: [timestamp, time stamp, show time, time on each] }
      --timestamps-csv: { help: A CSV file with each frame's time, kind: file, role: input, formats: [csv], cues: [timestamps, times] }
      --to-video: { help: Also join the frames into this video, kind: file, role: output, formats: [mp4], shapes: ["*.mp4"], cues: [video, movie, mp4] }
      --grid-mode: { help: How several videos are laid out, values: { hstack: [hstack, side by side], vstack: [vstack, stacked vertically, above each other], grid: [grid mode] } }
      --grid-cols: { help: Columns in the grid of videos, cues: [columns, cols] }
      --combine-to: { help: Also put all the videos into this one, kind: file, role: output, formats: [mp4], cues: [combine, combined, side by side, grid] }
      --seed: { help: The seed for placing particles, cues: [seed] }
      --particles: { help: How many particles, cues: [_ particles] }
      --custom-seed: { help: Place the particles from given positions, cues: [custom seed] }
      --dt: { help: The time step for moving particles, cues: [dt, step size] }
      --steps-per-frame: { help: Particle steps for each frame, cues: [steps per frame, substeps] }
      --method: { help: How particles are moved }
  visualize compose-video:
    description: Join a folder of pictures into an MP4 video
    phrases: [video, movie, pngs, stills, compose, composed from, stitch, assemble, timelapse, time lapse, join frames, frames into video, encode frames, encode stills, encode images, mp4, loop, clip, film, combine frames, animation from]
    arguments:
      --frames: { help: The folder of pictures, kind: folder, role: input, cues: [frames in _, images in _, pictures in _, stills in _, photos in _, pngs in _] }
      --output: { help: The video to write, formats: [mp4] }
      --glob: { help: Use only names that match this pattern, kind: glob, cues: [only, matching, glob], values: { "*.png": [only png, only pngs, just the pngs], "*.jpg": [only jpg, only jpgs, only jpegs, just the jpgs] } }
      --preset: { help: Settings for one kind of display, values: { sos: [sos, science on a sphere, sphere] } }
      --size: { help: "The video's size, as WIDTHxHEIGHT", kind: size, cues: [size, resolution], values: { 1920x1080: [1080p, full hd], 1280x720: [720p], 3840x2160: [4k, uhd] } }
  visualize interactive:
    description: Make a web page with a map to pan and zoom
    phrases: [interactive, interactive map, html, web map, web page, zoomable, pan and zoom, folium, plotly, leaflet, browser, clickable]
    needs:
      - { any: [--input, --u] }
      - { any: [--output] }
      - { when: --input, is: [nc], any: [--var, --uvar], advice: add }
      - { when: --uvar, any: [--mode], advice: add, value: vector }
      - { when: --uvar, any: [--vvar], advice: add }
      - { when: --input, is: [csv], any: [--mode], advice: add, value: points }
    exclusive:
      - { arguments: [--var, --uvar], advised: true }
      - { arguments: [--var, --vvar], advised: true }
    arguments:
      --input: { formats: [nc, npy, csv] }
      --output: { help: The page to write, formats: [html] }
      --mode: { help: What the map shows, values: { vector: [vector, arrows, quiver], points: [points, markers], heatmap: [heatmap mode] } }
      --engine: { help: The library that draws the page, values: { folium: [folium, leaflet], plotly: [] } }
      --tiles: { help: The background tiles, kind: name, cues: [tiles _, _ tiles] }
      --zoom: { help: The zoom level at the start, cues: [zoom] }
  visualize sos:
    description: Draw global frames for Science On a Sphere
    phrases: [sos, science on a sphere, sos frame, sphere, sphere frame, globe, render]
    arguments:
      --input, --inputs: { formats: [nc, npy] }
      --flip: { help: Turn the data upside down, cues: [flip, flipped, upside down, inverted] }

  # Sending results
  disseminate *:
    effects: [network]
    arguments:
      --input: { help: "The file to send, or - for standard input", kind: file, role: input }
  disseminate ftp, disseminate post, disseminate local:
    arguments:
      --input: { values: { "-": [stdin, standard input] } }
  disseminate local:
    description: Copy a file to a local path, creating its folders
    effects: [writes]
    phrases: [copy, publish to, cp, a copy, duplicate, export, back up, local path, place, stdin]
    arguments:
      path: { help: Where the copy goes, kind: file, role: output }
  disseminate s3:
    description: Upload a file to Amazon S3
    uploads: [{ to: [--bucket, --url] }]
    bridge: true
    phrases: [upload, push, put, send, publish, ship, stash, goes to, end up, store, to s3, to bucket, stdin, deliver, archive, copy, drop]
    needs:
      - { any: [--input, --read-stdin] }
    exclusive:
      - { arguments: [--input, --read-stdin], advised: true }
    arguments:
      --url: { help: "The object to write, as s3://bucket/key", kind: url, role: output, formats: ["s3:"] }
      --read-stdin: { help: Upload standard input, cues: [stdin, standard input, piped] }
  disseminate ftp:
    description: Upload a file to an FTP server
    uploads: [{ to: [path] }]
    bridge: true
    phrases: [upload, push, put, send, publish, ship, stdin, standard input, to ftp, by ftp, deliver, transfer, copy, drop]
    arguments:
      path: { help: "Where the file goes, as ftp://host/path", kind: url, role: output, formats: ["ftp:"] }
  disseminate post:
    description: Send a file to a URL in an HTTP POST
    phrases: [post, http post, webhook, submit, send, upload, push, deliver]
    arguments:
      url: { help: The address to post to, kind: url, role: output, formats: ["http:", "https:"] }
      --content-type: { help: The file's media type, kind: media_type, cues: [content type, as _] }
  disseminate vimeo:
    description: Upload a video to Vimeo, or replace one there
    uploads: [{ place: vimeo }]
    phrases: [vimeo, to vimeo, on vimeo, upload, publish, replace video]
    arguments:
      --input: { help: The video to upload, formats: [mp4, mov, avi, mpg, webm, mkv, m4v] }
      --name: { help: The video's title, kind: text, cues: [title, titled, named, name, called, call it, entitled, as _] }
      --description: { help: The video's description, kind: text, cues: [description, described, describe, blurb, caption] }
      --description-file: { help: A text file with the description, kind: file, role: input, formats: [txt, md], cues: [description, blurb] }
      --replace-uri: { help: "The video to replace, such as /videos/123", kind: name, template: "/videos/{}", shapes: ["/videos/*"], cues: [replace, swap, existing, video _] }
      --vimeo-token: { help: The access token, kind: name, secret: true, cues: [token] }
      --vimeo-client-id: { help: The client's id, kind: name, cues: [client id] }
      --vimeo-client-secret: { help: The client's secret, kind: name, secret: true, cues: [client secret] }

  # Pipelines, search and agents
  run:
    description: Run a pipeline or workflow file
    # Its stages add their own.
    effects: [reads]
    phrases: [run, execute, launch, kick off, pipeline, workflow, rerun, stages, dry run, cron, crontab, triggers, watch, start]
    needs:
      - { when: --watch-interval, any: [--watch], advice: add }
      - { when: --watch-count, any: [--watch], advice: add }
      - { when: --run-on-first, any: [--watch], advice: add }
    arguments:
      config: { help: The pipeline or workflow, kind: file, role: input, holds: pipeline, formats: [yaml, json] }
      --set: { help: "Change one argument, as KEY=VALUE or STAGE.KEY=VALUE", kind: pair, cues: [override, overriding, set, setting, change] }
      --print-argv: { help: Print each stage's command before it runs, cues: [print argv, argv, print each command, echo commands, show each command] }
      --print-argv-format: { help: How those commands are printed, values: { json: [as json, in json, json format, argv json], text: [as plain text] } }
      --dry-run: { help: Print the stages' commands and run nothing, cues: [dry run, dryrun, would execute, what would, which would, would do, preview, no run, no execute, no actually, rehearse] }
      --continue-on-error: { help: Go on after a stage fails, cues: [continue on error, carry on, keep going, even if, ignore errors, ignore failures, no stop, press on, despite] }
      --start: { help: The number of the first stage to run, parts: [low], cues: [from stage _, start, starting, begin, resume, from step _, onwards, stages] }
      --end: { help: The number of the last stage to run, parts: [high], cues: [stop after, up to stage _, up to step _, through stage _, until, end, stop at, first _] }
      --only:
        help: Run only the stages of this kind
        kind: name
        cues: [only _, just _]
        values: { acquire: [acquire stage, only acquire, acquisition], process: [process stage, processing stage, only process, processing steps], visualize: [visualize stage, visualization, only visualize, visualize steps], disseminate: [disseminate stage, dissemination, only disseminate], export: [export stage, only export], transform: [transform stage], narrate: [narrate stage], verify: [verify stage], render: [render stage], import: [import stage] }
      --strict-env: { help: Fail if a variable that the file names is not set, cues: [strict env, no set, unset, undefined, env missing, missing environment, environment variable missing, no defined] }
      --watch: { help: Run when the workflow's triggers fire, cues: [watch, watching, triggers, poll, monitor] }
      --export-cron: { help: Print crontab lines for the workflow's schedules, cues: [cron, crontab] }
      --state-file: { help: Where --watch keeps its state, kind: file, role: output, formats: [json, state], cues: [state] }
      --run-on-first: { help: Run at once when there is no state yet, cues: [run on first, first time, no prior state, no state, first poll, immediately] }
      --watch-interval: { help: Seconds between checks of the triggers, kind: seconds, cues: [every, interval, polling] }
      --watch-count: { help: How many checks to make, cues: [_ times, _ polls, _ checks, _ iterations, _ rounds, _ cycles] }
      --log-file: { help: The file to log to, kind: file, role: output, formats: [log, txt], shapes: ["*.log"], cues: [log, logs, logging] }
      --log-dir: { help: The folder to log in, kind: folder, role: output, cues: [log, logs, logging] }
      --log-file-mode: { help: Whether the log is added to or replaced, values: { overwrite: [overwrite, overwriting, truncate, fresh log, replace log], append: [append, appending] } }
  search, search api:
    effects: [reads]
    arguments:
      --query:
        help: The words to search for
        kind: keywords
        cues: [for _, about _, datasets _, search _, look up _, find _, on _, related to _, mention _, matching _, query _, _ datasets, _ data]
      --limit: { help: The most results to show, cues: [top, limit, first, up to, at most, max, _ results, _ hits, _ matches, _ datasets] }
      --json: { help: Print JSON, cues: [json] }
  search:
    description: Search the catalog of datasets
    unlisted: true
    phrases: [search, look up, find datasets, find data, catalog, catalogue, datasets about, datasets on, data on, data about, any datasets, look for, discover, sos catalog]
    needs:
      - { any: [--query, --semantic], advice: ask }
    exclusive:
      - { arguments: [--query, --semantic], advised: true }
    arguments:
      --catalog-file: { help: A JSON catalog to search instead of the bundled one, kind: file, role: input, formats: [json], cues: [catalog, catalogue] }
      --include-local: { help: Search the local catalog as well as remote ones, cues: [include local, local results, local too, local as well, plus local, alongside local] }
      --semantic-analyze: { help: Have a language model rank the results, effects: [network], cues: [analyze, analyse, rank, llm] }
      --analysis-limit: { help: How many results the model sees, cues: [analysis limit] }
      --semantic: { help: A question for a language model to search with, kind: text, effects: [network], cues: [semantic, semantically, natural language] }
      --show-plan: { help: Print the model's search plan, cues: [plan] }
      --ogc-wms: { help: A WMS capabilities URL to search, kind: url, role: input, shapes: ["*[wW][mM][sS]*", "*Capabilities*"], cues: [wms] }
      --ogc-records: { help: An OGC Records URL to search, kind: url, role: input, shapes: ["*/collections/*"], cues: [ogc records, records] }
      --remote-only: { help: Leave out the local catalog, cues: [remote only, only remote, no local] }
      --yaml: { help: Print YAML, cues: [yaml] }
      --select: { help: Print only the URI of the result with this number, cues: [select, uri of, _ result, _ hit, result number, result _] }
      --enrich-async: { help: Enrich in the background where a server can, cues: [async, asynchronously] }
  search api:
    description: Search the catalogs of remote APIs
    effects: [network]
    phrases: [search, search api, remote catalog, catalog api, look up, find datasets, federated, look for]
    arguments:
      --url: { help: The base URL of an API to search, kind: url, role: input, formats: ["http:", "https:"] }
      --csv: { help: Print CSV, cues: [csv] }
      --table: { help: Print a table, cues: [table] }
      --param: { help: "One more query parameter, as KEY=VALUE", kind: pair, cues: [param, parameter] }
      --timeout: { help: Seconds to wait for an answer, kind: seconds, cues: [timeout, time out, wait] }
      --retries: { help: How often to try again, cues: [retries, retry] }
      --concurrency: { help: How many APIs to ask at once, cues: [concurrency, parallel, at once] }
      --no-openapi: { help: Ask /search without reading the OpenAPI description, cues: [no openapi, no discovery] }
      --endpoint: { help: The path to search at, kind: any, cues: [endpoint _] }
      --qp: { help: The name of the query parameter, kind: name, cues: [query parameter _, query param _] }
      --result-key: { help: The key that holds the results, kind: name, cues: [result key _, results under _, results in _] }
      --post: { help: Search with a POST, cues: [post] }
      --json-param: { help: "One field of the POST's body, as KEY=VALUE", kind: pair, cues: [body field, json param] }
      --json-body: { help: "The POST's body, as JSON or @file", kind: file, path_arg: false, template: "@{}", formats: [json], cues: [body] }
      --url-credential: { help: A URL and the credential for it, secret: true, hidden: true }
      --url-auth: { help: A URL and the authentication for it, secret: true, hidden: true }
      --fields: { help: "The columns to print, with commas between", kind: list, cues: [fields, columns] }
      --limit-total: { help: The most results from all APIs together, cues: [total, overall, altogether] }
      --dedupe: { help: Drop results that repeat this field, cues: [dedupe, deduplicate, duplicates, unique], values: { dataset: [dedupe dataset, duplicate datasets, by dataset], link: [dedupe link, duplicate links, by link] } }
      --sort: { help: "The fields to sort by, with commas between", kind: list, cues: [sort, sort by _, sorted by _, order by _] }
      --print-openapi: { help: Print the endpoint and parameters that were found, cues: [print openapi, discovered endpoint] }
      --suggest-flags: { help: Suggest parameters for --param, cues: [suggest] }
  narrate describe:
    description: Print a stand-in narration of a topic
    effects: [reads]
    phrases: [describe topic, narrate topic, placeholder narration]
    arguments:
      --topic: { help: What to narrate, kind: text, cues: [topic, about _] }
  narrate swarm:
    description: Have language-model agents write a narrative about some data
    effects: [network]
    phrases: [narrate, narrative, narration, story, write-up of, write up a, narration presets, narration swarm, audiences, narrative pack]
    needs:
      - { any: [--pack, --input], advice: allow }
    arguments:
      --preset: { help: A bundled set of agents and settings, kind: name, shapes: ["kids_*", "scientific_*", "policy_*", "multi_audience_*", "accessibility_*"], cues: [preset _, _ preset] }
      --list-presets: { help: List the presets, cues: [list presets, which presets, what presets, available presets, presets available, show presets] }
      --swarm-config: { help: A YAML file of agents and settings, kind: file, role: input, formats: [yaml], cues: [config, configuration] }
      --agents: { help: "The agents to run, with commas between", kind: list, cues: [agents, _ narration agents] }
      --audiences: { help: "Who it is for, with commas between", kind: list, cues: [audiences, audience, for _, aimed at _] }
      --style: { help: The style to write in, kind: name, cues: [style _, _ style, _ tone, tone _] }
      --pack: { help: The YAML or JSON file for the result, kind: file, role: output, formats: [yaml, json], cues: [pack], values: { "-": [stdout, standard output] } }
      --rubric: { help: A YAML file of criteria for the critic, kind: file, role: input, formats: [yaml], cues: [rubric] }
      --input: { help: The data to write about, kind: file, role: input, formats: [json, yaml, txt, md, csv] }
      --critic-structured: { help: Make the critic's notes structured, cues: [structured] }
      --attach-images: { help: Show the input's images to the model, cues: [attach images, include images] }
      --strict-grounding: { help: Fail if the critic finds unsupported claims, cues: [strict grounding, ungrounded] }
  simulate sample:
    description: Draw stand-in random samples
    effects: [reads]
    phrases: [simulate, simulation, monte carlo, trials, random samples]
    arguments:
      --seed: { help: The random seed, cues: [seed] }
      --trials: { help: How many trials to run, cues: [trials, _ samples, _ runs] }
  decide optimize:
    description: Run a stand-in optimizer
    effects: [reads]
    phrases: [optimizer, optimization, optimize strategy, decide]
    arguments:
      --strategy: { help: How to search, values: { greedy: [], random: [], grid: [] } }
  verify evaluate:
    description: Score a frame inventory, for example for completeness
    effects: [reads]
    phrases: [verify, evaluate, completeness, how complete, metric]
    needs:
      - { any: [--input], advice: add }
    arguments:
      --metric: { help: What to measure, kind: name, cues: [metric _, _ metric] }
      --input: { help: A frame inventory, kind: file, role: input, formats: [json] }
  swarm:
    description: Run the stage agents that a plan file describes
    effects: [unknown]
    unlisted: true
    phrases: [swarm, swarm plan, stage agents, dump provenance]
    needs:
      - { any: [--plan, --dump-memory] }
    arguments:
      --plan: { help: The YAML or JSON plan, kind: file, role: input, formats: [yaml, json], cues: [plan] }
      --agents: { help: "The stages to run, with commas between", kind: list, cues: [agents, stages] }
      --output: { help: A JSON file for the results, kind: file, role: output, formats: [json], cues: [output, results, save] }
      --dry-run: { help: Print the agents and run nothing, cues: [dry run, preview, no run] }
      --log-events: { help: Print provenance events as they happen, cues: [log events, print events, event log] }
      --dump-memory: { help: Print an existing provenance file, kind: file, role: input, formats: [db], cues: [dump, inspect] }
      --parallel: { help: Run independent agents at once, hidden: true }
      --no-parallel: { help: Run the agents one by one, cues: [no parallel, sequential, sequentially, one at a time] }
  plan:
    description: Write a swarm plan from a description of the job
    effects: [network]
    unlisted: true
    phrases: [swarm manifest, generate swarm plan, draft plan, intent]
    needs:
      - { any: [--intent, --intent-file] }
      - { any: [--output], advice: allow }
    arguments:
      --intent: { help: The job in plain words, kind: text, cues: [intent, for _] }
      --intent-file: { help: A text file with the job, kind: file, role: input, formats: [txt, md], cues: [intent] }
      --output: { help: The file for the plan, kind: file, role: output, formats: [json, yaml], cues: [output, save, write] }
      --strict: { help: Treat warnings as errors, cues: [strict] }
      --no-clarify: { help: Ask no questions, cues: [no clarify, no clarification, no questions, no ask] }
