package plan

import (
	"iter"

	"github.com/bridle/bridle/internal/value"
)

// Blocks lists the blocks directly inside a step.
func (s *Step) Blocks() []*Block {
	var blocks []*Block
	for _, c := range s.Switch {
		blocks = append(blocks, &c.Block)
	}
	for _, name := range value.Keys(s.Parallel) {
		blocks = append(blocks, s.Parallel[name])
	}
	if s.Repeat != nil {
		blocks = append(blocks, &s.Repeat.Block)
	}
	if s.ForEach != nil {
		if blocks = append(blocks, &s.ForEach.Block); s.ForEach.OnError != nil {
			blocks = append(blocks, &s.ForEach.OnError.Block)
		}
	}
	if s.OnError != nil {
		blocks = append(blocks, &s.OnError.Block)
	}
	return blocks
}

// AllSteps yields the steps, each followed by those inside it.
func AllSteps(steps []*Step) iter.Seq[*Step] {
	return func(yield func(*Step) bool) { walk(steps, yield) }
}

func walk(steps []*Step, yield func(*Step) bool) bool {
	for _, step := range steps {
		if !yield(step) {
			return false
		}
		for _, block := range step.Blocks() {
			if !walk(block.Steps, yield) {
				return false
			}
		}
	}
	return true
}
