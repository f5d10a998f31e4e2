// Prints the calls of the package in the working folder as go/types resolves them: file, line, name, and the
// definition's place.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
)

func main() {
	found, err := build.ImportDir(".", 0)
	if err != nil {
		log.Fatal(err)
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range append(found.GoFiles, found.TestGoFiles...) {
		file, err := parser.ParseFile(positions, name, nil, 0)
		if err != nil {
			log.Fatal(err)
		}
		files = append(files, file)
	}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer.ForCompiler(positions, "source", nil), Error: func(err error) { log.Print(err) }}
	checked, _ := config.Check(found.Name, positions, files, &info)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				return true
			}
			name, _ := call.Fun.(*ast.Ident)
			if selector, isSelector := call.Fun.(*ast.SelectorExpr); isSelector {
				name = selector.Sel
			}
			if name == nil {
				return true
			}
			at, target := positions.Position(name.Pos()), token.Position{}
			if function, isFunction := info.Uses[name].(*types.Func); isFunction && function.Pkg() == checked {
				target = positions.Position(function.Pos())
			}
			fmt.Printf("%s\t%d\t%s\t%s\t%d\n", at.Filename, at.Line, name.Name, target.Filename, target.Line)
			return true
		})
	}
}
