package main

import (
	"fmt"
	"go/ast"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
)

// A shape becomes a Schema, and a field a Field; schema.hpp explains their members.
type shape struct {
	kind, name, pkg, ownership, keys, patchKey string
	patchMerges                                bool
	item                                       *shape
	fields                                     map[string]*field
	index, readIn                              int
}

type field struct {
	shape              *shape
	absent, keyDefault string
	protobuf           []string
	retainsKeys        bool
	first, last        int
	// earlier is what the field was before a release changed it, or nil.
	earlier *field
}

type table struct {
	shapes  []*shape
	byID    map[string]*shape
	kinds   map[[2]string]*shape
	release *release
	oldest  int
}

var primitives = map[string]string{
	"bool": "Bool", "int32": "Int32", "int64": "Int64", "float64": "Number", "string": "String",
}

// Types that write their own JSON.
var selfEncoding = map[string]string{
	"resource.Quantity": "Quantity", "intstr.IntOrString": "IntOrString", "runtime.RawExtension": "Any",
	"v1.Time": "Time", "v1.MicroTime": "MicroTime", "v1.Duration": "String", "v1.FieldsV1": "Any", "v1.JSON": "Any",
	"v1.JSONSchemaPropsOrArray": "Any", "v1.JSONSchemaPropsOrBool": "Any", "v1.JSONSchemaPropsOrStringArray": "Any",
}

func newTable() *table {
	return &table{byID: map[string]*shape{}, kinds: map[[2]string]*shape{}}
}

func (t *table) add(r *release) error {
	if t.release == nil {
		t.oldest = r.minor
	} else if r.minor <= t.release.minor {
		return fmt.Errorf("1.%d is not later than 1.%d", r.minor, t.release.minor)
	}
	t.release = r
	for _, served := range groupVersions {
		declared, err := r.declarations(served.pkg)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(declared)) {
			if !slices.Contains(served.only, name) && (served.only != nil || !declared[name].isKind()) {
				continue
			}
			kind, err := t.structShape(declared[name], false)
			if err != nil {
				return err
			}
			t.kinds[[2]string{served.apiVersion, name}] = kind
		}
	}
	return nil
}

func (t *table) intern(id string, s shape) *shape {
	if t.byID[id] == nil {
		s.index = len(t.shapes)
		t.shapes = append(t.shapes, &s)
		t.byID[id] = &s
	}
	return t.byID[id]
}

func (t *table) unnamed(s shape) *shape { return t.intern(fmt.Sprint(s), s) }

func (t *table) scalar(kind string) *shape { return t.unnamed(shape{kind: kind, ownership: "Atomic"}) }

// shapeOf takes the struct member whose type this is, since its markers decide how lists and maps merge.
func (t *table) shapeOf(expr ast.Expr, within *declaration, member *ast.Field) (*shape, error) {
	switch typed := expr.(type) {
	case *ast.StarExpr:
		return t.shapeOf(typed.X, within, member)
	case *ast.ArrayType:
		if fmt.Sprint(typed.Elt) == "byte" {
			return t.scalar("Bytes"), nil
		}
		item, err := t.shapeOf(typed.Elt, within, &ast.Field{})
		return t.unnamed(listOf(item, member)), err
	case *ast.MapType:
		item, err := t.shapeOf(typed.Value, within, &ast.Field{})
		return t.unnamed(shape{kind: "Map", item: item, ownership: memberOwnership(isAtomic(member.Doc))}), err
	}
	if kind, ok := primitives[fmt.Sprint(expr)]; ok {
		return t.scalar(kind), nil
	}
	named, err := t.release.resolve(expr, within)
	if err != nil {
		return nil, err
	}
	if kind, ok := selfEncoding[path.Base(named.pkg)+"."+named.name]; ok {
		return t.scalar(kind), nil
	}
	if _, ok := named.expr.(*ast.StructType); ok {
		return t.structShape(named, isAtomic(member.Doc))
	}
	return t.shapeOf(named.expr, named, member)
}

func isAtomic(doc *ast.CommentGroup) bool {
	return slices.Contains(append(markers(doc, "mapType"), markers(doc, "structType")...), "atomic")
}

func memberOwnership(atomic bool) string {
	if atomic {
		return "Atomic"
	}
	return "Members"
}

func tag(member *ast.Field, name string) string {
	if member.Tag == nil {
		return ""
	}
	return reflect.StructTag(strings.Trim(member.Tag.Value, "`")).Get(name)
}

func listOf(item *shape, member *ast.Field) shape {
	list := shape{kind: "List", item: item, ownership: "Atomic", patchKey: tag(member, "patchMergeKey")}
	list.patchMerges = strings.Contains(tag(member, "patchStrategy"), "merge")
	switch strings.Join(markers(member.Doc, "listType"), "") {
	case "set":
		list.ownership = "Set"
	case "map":
		list.ownership = "Keyed"
		list.keys = strings.Join(slices.Sorted(slices.Values(markers(member.Doc, "listMapKey"))), ",")
	}
	return list
}

func (t *table) structShape(named *declaration, atomic bool) (*shape, error) {
	ownership := memberOwnership(atomic || isAtomic(named.doc))
	s := t.intern(named.pkg+"."+named.name+"/"+ownership,
		shape{kind: "Struct", name: named.name, pkg: named.pkg, ownership: ownership, fields: map[string]*field{}})
	if s.readIn == t.release.minor {
		return s, nil
	}
	s.readIn = t.release.minor
	return s, t.addFields(s, named, nil)
}

// addFields takes the protobuf numbers of the inlined members that lead from the shape to this struct.
func (t *table) addFields(s *shape, named *declaration, outer []string) error {
	for _, member := range named.expr.(*ast.StructType).Fields.List {
		name, options, _ := strings.Cut(tag(member, "json"), ",")
		numbers := slices.Clone(outer)
		if parts := strings.Split(tag(member, "protobuf"), ","); len(parts) > 1 {
			numbers = append(numbers, parts[1])
		} else {
			numbers = append(numbers, "0")
		}
		if name == "" {
			inlined, err := t.release.resolve(member.Type, named)
			if err == nil {
				err = t.addFields(s, inlined, numbers)
			}
			if err != nil {
				return err
			}
			continue
		}
		typed, err := t.shapeOf(member.Type, named, member)
		if err != nil {
			return err
		}
		added := &field{typed, absence(member, typed, options), strings.Join(markers(member.Doc, "default"), ""),
			numbers, strings.Contains(tag(member, "patchStrategy"), "retainKeys"),
			t.release.minor, t.release.minor, s.fields[name]}
		if added.continuesEarlier() {
			added.earlier.last = t.release.minor
		} else {
			s.fields[name] = added
		}
	}
	return nil
}

func (f *field) continuesEarlier() bool {
	was := f.earlier
	return was != nil && was.shape == f.shape && was.absent == f.absent && was.retainsKeys == f.retainsKeys &&
		slices.Equal(was.protobuf, f.protobuf)
}

// history lists the forms that the field has had, the oldest first.
func (f *field) history() []*field {
	if f == nil {
		return nil
	}
	return append(f.earlier.history(), f)
}

// absence follows encoding/json, whose omitempty leaves out no struct.
func absence(member *ast.Field, typed *shape, options string) string {
	_, pointer := member.Type.(*ast.StarExpr)
	omitEmpty := strings.Contains(options, "omitempty")
	isGoStruct := slices.Contains([]string{"Struct", "Quantity", "IntOrString", "Time", "MicroTime", "Any"}, typed.kind)
	switch {
	// An autoscaler's empty list of policies is refused, while a missing one gets the defaults.
	case pointer && omitEmpty, len(member.Names) == 1 && member.Names[0].Name == "Policies":
		return "Omitted"
	case pointer:
		return "Null"
	case strings.Contains(options, "omitzero"), omitEmpty && !isGoStruct:
		return "OmittedIfZero"
	}
	return "Zero"
}
