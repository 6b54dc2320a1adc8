package books

import (
	"fmt"

	"github.com/bridle/bridle/activities"
)

func notFound(format string, args ...any) error {
	return activities.Refuse("not_found", fmt.Sprintf(format, args...))
}

func conflict(format string, args ...any) error {
	return activities.Refuse("conflict", fmt.Sprintf(format, args...))
}

func refused(format string, args ...any) error {
	return activities.Refuse("rejected", fmt.Sprintf(format, args...))
}

func stale(format string, args ...any) error {
	return activities.Refuse("stale", fmt.Sprintf(format, args...))
}
