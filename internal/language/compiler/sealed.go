package compiler

import "github.com/bridle/bridle/internal/language/plan"

// Sealed carries a compiled project through the public packages, whose API
// cannot name internal types. It exports nothing, so embedding it adds nothing to that API.
type Sealed struct{ project *plan.Project }

// Seal wraps a project for ProjectOf.
func Seal(project *plan.Project) Sealed { return Sealed{project} }

func (s Sealed) unseal() *plan.Project { return s.project }

// ProjectOf returns the compiled form of a *definitions.Project.
// All callers share it, so one that wants to change it must Clone it first.
func ProjectOf(loaded interface{ unseal() *plan.Project }) *plan.Project { return loaded.unseal() }
