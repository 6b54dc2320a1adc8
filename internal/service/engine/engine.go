// Package engine offers what people do with a project and its runs, in three stages.
// Each is made from the one before, and a command goes only as far as it needs:
//
//   - Records needs the store, which has the runs, tasks and files.
//   - Project also needs the project's files, and calls tools and studies runs.
//   - Runner also needs Temporal, and starts, decides and cancels runs.
//
// People look at all of it through a Reader, which hides what they must not see.
// An operation that needs a permission takes the person who asks for it.
// An error that is the caller's fault is a *wire.Failure.
package engine

import "github.com/bridle/bridle/internal/service/people"

// Services are the stages that a process has opened. Project and Runner are nil if it has not gone that far.
type Services struct {
	People  *people.Directory
	Records *Records
	Project *Project
	Runner  *Runner
}
