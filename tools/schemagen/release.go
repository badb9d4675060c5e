package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// A release is the source of the API types of one Kubernetes version. Merge keys and list types are only in
// its comments, so it is parsed rather than compiled.
type release struct {
	minor    int
	folders  map[string]string
	packages map[string]map[string]*declaration
}

// A declaration is one named Go type.
type declaration struct {
	pkg, name string
	expr      ast.Expr
	doc       *ast.CommentGroup
	imports   map[string]string
}

// openRelease takes an empty version for the one in go.mod.
func openRelease(version string) (*release, error) {
	r := &release{folders: map[string]string{}, packages: map[string]map[string]*declaration{}}
	for _, module := range []string{"k8s.io/api", "k8s.io/apimachinery", "k8s.io/apiextensions-apiserver", "k8s.io/kube-aggregator"} {
		query := strings.TrimSuffix(module+"@"+version, "@")
		output, err := exec.Command("go", "mod", "download", "-json", query).Output()
		if err != nil {
			return nil, fmt.Errorf("downloading %s: %w: %s", query, err, output)
		}
		var found struct{ Dir, Version string }
		if err := json.Unmarshal(output, &found); err != nil {
			return nil, err
		}
		if _, err := fmt.Sscanf(found.Version, "v0.%d.", &r.minor); err != nil {
			return nil, fmt.Errorf("version %q of %s: %w", found.Version, module, err)
		}
		r.folders[module] = found.Dir
	}
	return r, nil
}

func (r *release) declarations(pkg string) (map[string]*declaration, error) {
	if known, ok := r.packages[pkg]; ok {
		return known, nil
	}
	parts := strings.SplitN(pkg, "/", 3)
	if len(parts) < 3 || r.folders[parts[0]+"/"+parts[1]] == "" {
		return nil, fmt.Errorf("package %s is in no known module", pkg)
	}
	files, err := filepath.Glob(filepath.Join(r.folders[parts[0]+"/"+parts[1]], parts[2], "*.go"))
	if err != nil {
		return nil, err
	}
	found := map[string]*declaration{}
	for _, name := range files {
		if strings.Contains(filepath.Base(name), "generated") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		collectTypes(pkg, file, found)
	}
	r.packages[pkg] = found
	return found, nil
}

func collectTypes(pkg string, file *ast.File, found map[string]*declaration) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		if spec.Name != nil {
			imports[spec.Name.Name] = imported
		} else {
			imports[path.Base(imported)] = imported
		}
	}
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			named := spec.(*ast.TypeSpec)
			found[named.Name.Name] = &declaration{pkg, named.Name.Name, named.Type, group.Doc, imports}
		}
	}
}

// resolve finds the type that a name stands for in the file of another.
func (r *release) resolve(name ast.Expr, within *declaration) (*declaration, error) {
	pkg, plain := within.pkg, fmt.Sprint(name)
	if qualified, ok := name.(*ast.SelectorExpr); ok {
		pkg, plain = within.imports[fmt.Sprint(qualified.X)], qualified.Sel.Name
	}
	declared, err := r.declarations(pkg)
	if err != nil {
		return nil, err
	}
	if declared[plain] == nil {
		return nil, fmt.Errorf("%s.%s uses the unknown type %s", within.pkg, within.name, plain)
	}
	return declared[plain], nil
}

// isKind is true for a struct with object metadata and a kind.
func (d *declaration) isKind() bool {
	embedded := map[string]bool{}
	if body, ok := d.expr.(*ast.StructType); ok {
		for _, member := range body.Fields.List {
			if qualified, ok := member.Type.(*ast.SelectorExpr); ok {
				embedded[qualified.Sel.Name] = true
			}
		}
	}
	return embedded["TypeMeta"] && embedded["ObjectMeta"]
}

// markers gives the values of a comment's "+name=value" lines.
func markers(doc *ast.CommentGroup, name string) []string {
	var values []string
	for line := range strings.Lines(doc.Text()) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), "+"+name+"="); ok {
			values = append(values, value)
		}
	}
	return values
}
