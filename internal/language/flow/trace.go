package flow

import (
	"slices"
	"strings"
)

// These bound the work. Past the first two, more of a value is looked at than was asked for, which can only find more.
const (
	maxDepth = 16  // steps of a path
	maxPaths = 200 // into one value; then as many again of one step
	maxHops  = 30  // that a way lists after its source
)

// A Way leads from a source to a value.
type Way struct {
	Source Hop
	// Hops come in the order of a run. If Shortened, the first ones are left out.
	Hops      []Hop
	Shortened bool
}

// A part is what lies at a path in a value.
type part struct {
	value *Value
	path  path
}

// A visit is a part that the search has come to.
type visit struct {
	part
	// feeds has the parts that are made of this one.
	feeds []*visit
	// source is set if untrusted text gets here. Before is then the nearest hop on a shortest way, if there is one.
	source *Hop
	before *visit
}

type search struct {
	visits map[part]*visit
	queue  []*visit
	asked  map[*Value]int
}

// Trace returns for each value a shortest way by which untrusted text gets into it, or nil.
// It goes through no hop of the kind overlooked.
func Trace(values []*Value, overlooked Kind) []*Way {
	s := search{visits: map[part]*visit{}, asked: map[*Value]int{}}
	ends := make([]*visit, len(values))
	for i, v := range values {
		ends[i] = s.visit(part{v, ""})
	}
	var reached []*visit
	for len(s.queue) > 0 {
		at := s.queue[0]
		s.queue = s.queue[1:]
		switch v := at.value; {
		case v == nil, v.hop != nil && overlooked != "" && v.hop.Kind == overlooked:
		case v.form == source:
			at.source, reached = v.hop, append(reached, at)
		default:
			for _, origin := range at.origins() {
				from := s.visit(origin)
				from.feeds = append(from.feeds, at)
			}
		}
	}
	spread(reached)

	ways := make([]*Way, len(values))
	for i, end := range ends {
		ways[i] = end.way()
	}
	return ways
}

func (s *search) visit(p part) *visit {
	for strings.Count(string(p.path), stepEnd) > maxDepth {
		p.path = p.path[:strings.LastIndex(string(p.path[:len(p.path)-1]), stepEnd)+1]
	}
	if s.isOneTooMany(p, maxPaths) {
		p.path, _ = p.path.cut()
	}
	if s.isOneTooMany(p, 2*maxPaths) || p.value == nil {
		p.path = ""
	}
	if s.visits[p] == nil {
		s.visits[p] = &visit{part: p}
		s.queue = append(s.queue, s.visits[p])
		s.asked[p.value]++
	}
	return s.visits[p]
}

// isOneTooMany spares the named fields of an object, since each has one origin however wide the object is.
func (s *search) isOneTooMany(p part, limit int) bool {
	if s.asked[p.value] < limit || s.visits[p] != nil {
		return false
	}
	return p.value == nil || p.value.form != object || !strings.HasPrefix(string(p.path), ".")
}

// origins lists the parts that p is made of.
func (p part) origins() []part {
	v := p.value
	first, rest := p.path.cut()
	name, named := first.field()
	switch v.form {
	case mixture:
		return partsAt("", v.parts...)
	case selection:
		return partsAt(v.step+p.path, v.parts...)
	case fitted:
		var open []part
		for _, below := range openPaths(schemaAt(v.schema, p.path), p.path) {
			open = append(open, part{v.parts[0], below})
		}
		return open
	case list:
		if named {
			return nil
		}
		return partsAt(rest, v.parts...)
	case table:
		switch first {
		case "":
			return partsAt("", v.key, v.parts[0])
		case loopStep:
			return partsAt(rest, v.key)
		default:
			return partsAt(rest, v.parts...)
		}
	case object:
		if field, known := v.fields[name]; named && known {
			return partsAt(rest, field)
		}
		origins := partsAt(p.path, v.parts...)
		if first == "" || first == entryStep {
			for _, name := range v.names {
				origins = append(origins, part{v.fields[name], rest})
			}
		}
		return origins
	default:
		return partsAt(p.path, v.parts...)
	}
}

func partsAt(p path, values ...*Value) []part {
	parts := make([]part, len(values))
	for i, v := range values {
		parts[i] = part{v, p}
	}
	return parts
}

// spread takes the sources to all that they feed, the nearest first.
func spread(reached []*visit) {
	for i := 0; i < len(reached); i++ {
		from := reached[i]
		before := from.before
		if from.value.form == passage {
			before = from
		}
		for _, to := range from.feeds {
			if to.source == nil {
				to.source, to.before = from.source, before
				reached = append(reached, to)
			}
		}
	}
}

func (end *visit) way() *Way {
	if end.source == nil {
		return nil
	}
	way, at := &Way{Source: *end.source}, end
	if at.value.form != passage {
		at = at.before
	}
	for ; at != nil && len(way.Hops) < maxHops; at = at.before {
		way.Hops = append(way.Hops, *at.value.hop)
	}
	way.Shortened = at != nil
	slices.Reverse(way.Hops)
	return way
}
