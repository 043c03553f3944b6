// Prints, as JSON lines, each place in the given Go files where a small fault could be planted. Standard input has
// a line for each package that they import: its path, and its file of export data.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type site struct {
	File, Function, Kind string
	Line, Start, End     int
	// Other is the text with its comparison turned, or the wrong variable.
	Other string
}

var (
	// A skipped log line is no fault, and a skipped lock is one for the race detector.
	dull   = regexp.MustCompile(`^(log\.|\w*[lL]og\w*\(\)\.|panic\()|\.R?(Unl|L)ock\(\)$`)
	turned = map[token.Token]string{token.LSS: ">", token.GTR: "<", token.LEQ: ">=", token.GEQ: "<=", token.EQL: "!=", token.NEQ: "=="}
)

var (
	files = token.NewFileSet()
	known = &types.Info{Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
)

func main() {
	exports := map[string]string{}
	for path, file := "", ""; ; exports[path] = file {
		if _, err := fmt.Scanln(&path, &file); err != nil {
			break
		}
	}
	imports := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	packages := map[string][]*ast.File{}
	var all []*ast.File
	for _, name := range os.Args[1:] {
		file, err := parser.ParseFile(files, name, nil, 0)
		check(err)
		packages[filepath.Dir(name)], all = append(packages[filepath.Dir(name)], file), append(all, file)
	}
	for path, own := range packages {
		// With no export data, what is imported has no type, and the rest is still checked.
		_, err := (&types.Config{Importer: imports, Error: func(error) {}}).Check(path, files, own, known)
		if len(exports) > 0 {
			check(err)
		}
	}
	for _, file := range all {
		check(printSites(file))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// mistakenFor gives the variable or the field of the same type that was declared nearest to the one that is read.
func mistakenFor(read ast.Expr, text func(ast.Node) string) (other string) {
	var own types.Object
	var others []types.Object
	prefix := ""
	switch read := read.(type) {
	case *ast.Ident:
		if own = known.Uses[read]; own == nil || own.Pkg() == nil {
			return ""
		}
		inner := own.Pkg().Scope().Innermost(read.Pos())
		for scope := inner; scope != nil && scope != own.Pkg().Scope(); scope = scope.Parent() {
			for _, name := range scope.Names() {
				if _, visible := inner.LookupParent(name, read.Pos()); visible == scope.Lookup(name) {
					others = append(others, visible)
				}
			}
		}
	case *ast.SelectorExpr:
		if selected := known.Selections[read]; selected != nil {
			own, prefix = selected.Obj(), text(read.X)+"."
			holder := selected.Recv().Underlying()
			if pointer, ok := holder.(*types.Pointer); ok {
				holder = pointer.Elem().Underlying()
			}
			if record, ok := holder.(*types.Struct); ok {
				for at := range record.NumFields() {
					if field := record.Field(at); field.Exported() == own.Exported() {
						others = append(others, field)
					}
				}
			}
		}
	}
	if own == nil || strings.Contains(own.Type().String(), "invalid type") {
		return ""
	}
	nearest := token.Pos(1 << 30)
	for _, each := range others {
		_, isVariable := each.(*types.Var)
		_, readsOne := own.(*types.Var)
		distance := max(each.Pos()-own.Pos(), own.Pos()-each.Pos())
		if isVariable && readsOne && each != own && types.Identical(each.Type(), own.Type()) && distance < nearest {
			other, nearest = prefix+each.Name(), distance
		}
	}
	return other
}

func printSites(file *ast.File) error {
	name := files.Position(file.Pos()).Filename
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	between := func(from, to token.Pos) string { return string(text[from-file.FileStart : to-file.FileStart]) }
	whole := func(node ast.Node) string { return between(node.Pos(), node.End()) }
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok {
			continue
		}
		offer := func(kind string, node ast.Node, other string) {
			start, end := files.Position(node.Pos()), files.Position(node.End())
			err = json.NewEncoder(os.Stdout).Encode(site{name, function.Name.Name, kind, start.Line, start.Offset, end.Offset, other})
		}
		skip := func(statements []ast.Stmt) {
			for _, each := range statements {
				if canBeSkipped(each) && !dull.MatchString(whole(each)) {
					offer("skipped", each, "")
				}
			}
		}
		mistake := func(reads ...ast.Expr) {
			for _, each := range reads {
				if other := mistakenFor(each, whole); other != "" {
					offer("wrong variable", each, other)
				}
			}
		}
		ast.Inspect(function, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CallExpr:
				if dull.MatchString(whole(node)) {
					return false
				}
				mistake(node.Args...)
			case *ast.AssignStmt:
				mistake(node.Rhs...)
			case *ast.BlockStmt:
				skip(node.List)
			case *ast.CaseClause:
				skip(node.Body)
			case *ast.IfStmt:
				offer("never true", node.Cond, "")
				offer("always true", node.Cond, "")
			case *ast.BinaryExpr:
				if sign, ok := turned[node.Op]; ok {
					offer("turned", node, whole(node.X)+sign+whole(node.Y))
				}
			}
			return true
		})
	}
	return err
}

func canBeSkipped(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case *ast.ExprStmt, *ast.IncDecStmt:
		return true
	case *ast.AssignStmt:
		return statement.Tok != token.DEFINE
	case *ast.BranchStmt:
		return statement.Tok != token.FALLTHROUGH
	}
	return false
}
