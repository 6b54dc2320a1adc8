package schema

import "github.com/bridle/bridle/internal/language/value"

// Sensitive is the keyword that names the roles which may see a value.
const Sensitive = "sensitive"

// A Mark says which roles may see the fields of one name. The mark of a whole value has no name.
type Mark struct {
	Field string   `json:"field"`
	Roles []string `json:"roles"`
}

// Marks lists the sensitive fields at any depth.
func (s Schema) Marks() (marks []Mark) {
	s.EachField(func(name string, field Schema) {
		if roles := stringsIn(field[Sensitive]); roles != nil {
			marks = append(marks, Mark{name, roles})
		}
	})
	return marks
}

// EachField visits s and every schema in it, with the name of the nearest field. It follows no $ref.
func (s Schema) EachField(visit func(name string, field Schema)) { s.eachField("", visit) }

func (s Schema) eachField(name string, visit func(string, Schema)) {
	if s == nil {
		return
	}
	visit(name, s)
	for _, property := range s.Names() {
		s.Property(property).eachField(property, visit)
	}
	s.Items().eachField(name, visit)
	s.Others().eachField(name, visit)
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := s[keyword].([]any)
		for _, branch := range branches {
			form, _ := branch.(value.Object)
			Schema(form).eachField(name, visit)
		}
	}
}

// Unmarked returns s without the keyword, which other programs do not know.
func (s Schema) Unmarked() Schema {
	var unmarked Schema
	if s.Marks() == nil || value.Convert(s, &unmarked) != nil {
		return s
	}
	unmarked.EachField(func(_ string, field Schema) { delete(field, Sensitive) })
	return unmarked
}
