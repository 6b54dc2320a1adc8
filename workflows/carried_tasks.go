package workflows

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// carriedTask returns the task like this one that an earlier leg has left open at the frame's path.
func (f frame) carriedTask(like wire.Task) (_ wire.Task, found bool) {
	for _, task := range f.Carried.Tasks {
		if task.Step == f.path && task.Kind == like.Kind && task.Tool == like.Tool && value.Equal(task.Args, like.Args) {
			return task, true
		}
	}
	return wire.Task{}, false
}

// adopt continues a carried task in today's words. It keeps its id, its votes, its times and its escalation.
func (f frame) adopt(task, carried wire.Task) wire.Task {
	f.Carried.Tasks = slices.DeleteFunc(slices.Clone(f.Carried.Tasks), func(other wire.Task) bool { return other.ID == carried.ID })
	task.ID, task.Run, task.Step, task.State = carried.ID, carried.Run, carried.Step, wire.TaskOpen
	task.Votes, task.CreatedAt, task.ExpiresAt, task.Due = carried.Votes, carried.CreatedAt, carried.ExpiresAt, carried.Due
	task.BestBy = f.bestBy
	if task.Kind == wire.QuestionTask && len(task.Demands) > 0 && len(carried.Demands) > 0 {
		task.Demands[0].Escalated = carried.Demands[0].Escalated && task.Demands[0].EscalateTo != ""
		task.Tally()
	}
	f.record(task)
	return task
}

// withdrawCarried closes the carried tasks within a path, which the run has gone past without needing them.
func (f frame) withdrawCarried(path string) {
	var later []wire.Task
	for _, task := range f.Carried.Tasks {
		if plan.Within(task.Step, path) {
			f.path = task.Step
			(&openTask{Task: task, frame: f}).end(wire.TaskWithdrawn, nil)
		} else {
			later = append(later, task)
		}
	}
	f.Carried.Tasks = later
}
