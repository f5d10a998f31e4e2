also: [g++, cc, c++]
commands:
  "":
    # Its help leaves out the preprocessor's and the linker's options.
    declares:
      -I, -L, -D, -U, -T, -u, -include, -isystem, -idirafter, -MF, -MT: 1
      -l: "?"
      -w, -s, -M, -MM, -MD, -MMD, -MP, -pg, -pthread, -static, -pedantic, -pedantic-errors, -ansi, -rdynamic: 0
      -nostdlib, -nostdinc, -no-pie, --coverage: 0
    arguments:
      -l: { attached: true }
