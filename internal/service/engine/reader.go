package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/veil"
	"github.com/bridle/bridle/internal/storage/store"
)

// Reader shows one person what they may see, and serves one request. All that the API, the pages and
// the notices say of a run passes through one. A run that is hidden is answered like one that does not exist.
type Reader struct {
	records *Records
	store   *store.Store
	project *Project
	person  people.Person

	secrecy map[string]plan.Secrecy
	// hidden has the workflows that the person does not see, and veiled the fields, by workflow.
	hidden []string
	veiled map[string][]string
}

// For returns the person's reader.
func (s Services) For(person people.Person) *Reader { return newReader(s.Records, s.Project, person) }

func newReader(records *Records, project *Project, person people.Person) *Reader {
	r := &Reader{records: records, store: records.store, project: project, person: person, secrecy: *records.secrecy.Load(), veiled: map[string][]string{}}
	for workflow, secrecy := range r.secrecy {
		if slices.ContainsFunc(secrecy.See, r.lacks) {
			r.hidden = append(r.hidden, workflow)
		} else if fields := r.fieldsKept(secrecy.Marks); fields != nil {
			r.veiled[workflow] = fields
		}
	}
	return r
}

func (r *Reader) lacks(roles []string) bool {
	return !r.person.IsTrigger() && !r.person.Decider().HoldsAny(roles)
}

func (r *Reader) fieldsKept(marks []schema.Mark) (fields []string) {
	for _, mark := range marks {
		if r.lacks(mark.Roles) {
			fields = append(fields, mark.Field)
		}
	}
	return fields
}

func (r *Reader) seesAll() bool { return len(r.hidden)+len(r.veiled) == 0 }

func (r *Reader) sees(workflow string) bool { return !slices.Contains(r.hidden, workflow) }

// MayCountAll returns nil if the person sees every workflow, as the worker's metrics need.
func (r *Reader) MayCountAll() *wire.Failure {
	if len(r.hidden) > 0 {
		return wire.Fail(wire.Denied, "workflows_hidden", "this is about every workflow, and {person} does not see them all", r.person.Name)
	}
	return nil
}

// A sight is how much of one run a person sees.
type sight struct {
	hidden bool
	// lineage has the run and those that detached it, and fields what is veiled in any of them.
	lineage map[string]string
	fields  []string
}

func (s sight) isClear() bool { return !s.hidden && s.fields == nil }

// sightOf holds a detached run to the secrecy of those above it too, since it has its input from them.
func (r *Reader) sightOf(ctx context.Context, run string) (s sight, err error) {
	if r.seesAll() || run == "" {
		return s, nil
	}
	s.lineage, err = r.store.Lineage(ctx, run)
	for _, workflow := range s.lineage {
		s.hidden, s.fields = s.hidden || !r.sees(workflow), append(s.fields, r.veiled[workflow]...)
	}
	return s, err
}

// veilOver returns the veil for what was read of a run. It must be made after that reading, to know every value in it.
func (r *Reader) veilOver(ctx context.Context, run string) (_ *veil.Veil, hidden bool, _ error) {
	s, err := r.sightOf(ctx, run)
	if err != nil || s.hidden || s.isClear() {
		return nil, s.hidden, err
	}
	v := veil.New(s.fields)
	for id, workflow := range s.lineage {
		whole, err := r.store.WholeRun(ctx, id)
		if err != nil {
			return nil, false, err
		}
		teach(v, whole, r.secrecy[workflow])
		if whole.Erased && id != run && r.veiled[workflow] != nil { // It can no longer tell which values it has handed down.
			v.HideAll()
		}
	}
	return v, false, nil
}

func teach(v *veil.Veil, run wire.Run, secrecy plan.Secrecy) {
	v.Learn([]any{run.Input, run.Result})
	for _, task := range run.Tasks {
		v.Learn([]any{task.Args, task.Show, task.Prefill})
		for _, source := range task.Sources {
			v.Learn(source.Args)
		}
		if task.Decision != nil {
			v.Learn(task.Decision.Input)
		}
	}
	for _, entry := range run.Timeline {
		v.Learn([]any{entry.Args, entry.Result})
		if entry.Shortened && mayHaveLostSecrets(entry, secrecy) {
			v.HideAll()
		}
		if entry.Error != nil && slices.Contains(secrecy.Givers, entry.Tool) { // it may quote a result that was never recorded
			v.Add(entry.Error.Message)
			for name, param := range entry.Error.Params {
				if name != "tool" && name != "status" {
					v.Add(param)
				}
			}
		}
	}
}

// mayHaveLostSecrets reports whether a shortened entry could be the only record of a sensitive value.
func mayHaveLostSecrets(entry wire.Entry, secrecy plan.Secrecy) bool {
	if entry.Tool != "" {
		return slices.Contains(secrecy.Givers, entry.Tool) || slices.Contains(secrecy.Takers, entry.Tool)
	}
	isCopy := entry.Kind == wire.EntryBrief || entry.Step == ""
	return !isCopy
}

// shown returns something of a run as the person may see it, or the error for a run that is hidden.
func shown[T any](ctx context.Context, r *Reader, run string, record T, ifHidden error) (none T, _ error) {
	v, hidden, err := r.veilOver(ctx, run)
	switch {
	case err != nil:
		return none, err
	case hidden:
		return none, ifHidden
	default:
		return veil.Over(v, record), nil
	}
}

// isVeiled reports whether users' JSON has the stand-in of a hidden value.
func isVeiled(data any) bool { return strings.Contains(value.JSON(data), veil.Hidden) }
