package testkit

import "testing"

// CleanUp is tb.Cleanup for a function that holds much memory. A parallel test
// keeps its functions until all tests have ended, which adds up to gigabytes.
func CleanUp(tb testing.TB, do func()) {
	tb.Cleanup(func() {
		do()
		do = nil
	})
}
