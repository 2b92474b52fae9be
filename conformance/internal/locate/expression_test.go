package locate_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
)

// The rankers of these tests take each part of their formula as text, so that a fault can be a random slip of the pen.

// variables are what a formula may read, in the order of variableNames.
type variables [18]float64

var variableNames = []string{
	"N", "df", "occurrences", "tf", "k1", "norm", "b", "length", "mean", "distinct", "characters",
	"score", "repeats", "terms", "matched", "rank", "k", "grade",
}

func (v *variables) set(name string, value float64) { v[slices.Index(variableNames, name)] = value }

type expression func(v *variables) float64

var functions = map[string]func(float64) float64{"ln": math.Log, "log2": math.Log2, "sqrt": math.Sqrt, "floor": math.Floor, "exp2": math.Exp2}

func parse(text string) ast.Expr {
	tree, err := parser.ParseExpr(text)
	if err != nil {
		panic(err)
	}
	return tree
}

func compile(text string) expression { return compileTree(parse(text)) }

func compileTree(tree ast.Expr) expression {
	switch node := tree.(type) {
	case *ast.ParenExpr:
		return compileTree(node.X)
	case *ast.BasicLit:
		value, _ := strconv.ParseFloat(node.Value, 64)
		return func(*variables) float64 { return value }
	case *ast.Ident:
		at := slices.Index(variableNames, node.Name)
		return func(v *variables) float64 { return v[at] }
	case *ast.CallExpr:
		name, x := types.ExprString(node.Fun), compileTree(node.Args[0])
		if f := functions[name]; f != nil {
			return func(v *variables) float64 { return f(x(v)) }
		}
		f, y := map[string]func(a, b float64) float64{"min": math.Min, "max": math.Max}[name], compileTree(node.Args[1])
		return func(v *variables) float64 { return f(x(v), y(v)) }
	case *ast.BinaryExpr:
		x, y := compileTree(node.X), compileTree(node.Y)
		return map[token.Token]expression{
			token.ADD: func(v *variables) float64 { return x(v) + y(v) },
			token.SUB: func(v *variables) float64 { return x(v) - y(v) },
			token.MUL: func(v *variables) float64 { return x(v) * y(v) },
			token.QUO: func(v *variables) float64 { return x(v) / y(v) },
		}[node.Op]
	}
	panic(fmt.Sprintf("no rule for %T", tree))
}

func oneOf[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

// slip changes one node of a formula: an operator, a constant, a variable, a function or a pair of
// parentheses. It leaves alone the variable that stands for another part.
func slip(random *rand.Rand, text, otherPart string, confusable ...string) string {
	tree := parse(text)
	var nodes []ast.Expr
	ast.Inspect(tree, func(n ast.Node) bool {
		if node, ok := n.(ast.Expr); ok {
			if name := types.ExprString(node); name != otherPart && functions[name] == nil {
				nodes = append(nodes, node)
			}
		}
		return true
	})
	node, show := oneOf(random, nodes...), types.ExprString
	was, constant := show(node), strconv.FormatFloat(oneOf(random, 0.25, 0.5, 0.9, 1, 1.1, 2, 3), 'g', -1, 64)
	choices := []string{"(" + was + oneOf(random, " + ", " - ", " * ", " / ") + constant + ")", oneOf(random, "sqrt", "floor") + "(" + was + ")"}
	switch n := node.(type) {
	case *ast.ParenExpr:
		choices = []string{show(n.X)}
	case *ast.BasicLit:
		choices = []string{constant, "0"}
	case *ast.Ident:
		choices = append(choices, oneOf(random, confusable...), constant)
	case *ast.CallExpr:
		choices = append(choices, "("+show(n.Args[0])+")")
	case *ast.BinaryExpr:
		x, y := show(n.X), show(n.Y)
		choices = append(choices, x, y, y+n.Op.String()+x, x+oneOf(random, " + ", " - ", " * ", " / ")+y)
	}
	return text[:node.Pos()-1] + oneOf(random, choices...) + text[node.End()-1:]
}
