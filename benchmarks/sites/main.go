// Prints, as JSON lines, each place in the given Go files where a small fault could be planted.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"regexp"
)

type site struct {
	File, Function, Kind string
	Line, Start, End     int
	// Turned is the text with its comparison turned.
	Turned string
}

var (
	// A skipped log line is no fault, and a skipped lock is one for the race detector.
	dull   = regexp.MustCompile(`^(log\.|\w*[lL]og\w*\(\)\.|panic\()|\.R?(Unl|L)ock\(\)$`)
	turned = map[token.Token]string{token.LSS: ">", token.GTR: "<", token.LEQ: ">=", token.GEQ: "<=", token.EQL: "!=", token.NEQ: "=="}
)

func main() {
	for _, name := range os.Args[1:] {
		if err := printSites(name); err != nil {
			log.Fatal(err)
		}
	}
}

func printSites(name string) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, text, 0)
	if err != nil {
		return err
	}
	between := func(from, to token.Pos) string { return string(text[from-file.FileStart : to-file.FileStart]) }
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
				if canBeSkipped(each) && !dull.MatchString(between(each.Pos(), each.End())) {
					offer("skipped", each, "")
				}
			}
		}
		ast.Inspect(function, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.BlockStmt:
				skip(node.List)
			case *ast.CaseClause:
				skip(node.Body)
			case *ast.IfStmt:
				offer("never true", node.Cond, "")
				offer("always true", node.Cond, "")
			case *ast.BinaryExpr:
				if sign, ok := turned[node.Op]; ok {
					offer("turned", node, between(node.X.Pos(), node.X.End())+sign+between(node.Y.Pos(), node.Y.End()))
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
