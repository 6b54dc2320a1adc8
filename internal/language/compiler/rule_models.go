package compiler

import (
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkModels checks the names, windows and fallbacks under models.
func checkModels(c *compilation) {
	models := c.project.Models
	for name, model := range inFileOrder(c, &c.project.Models) {
		if name == plan.Person {
			c.fault(c.node(model).key, message.New("reserved_name", "{name:q} means that a person does the step; give the model another name", name))
		}
		window := string(model.ContextWindow)
		if tokens, _ := strconv.Atoi(window); c.usable(&model.ContextWindow) && !strings.Contains(window, "${") && tokens < plan.SmallestContextWindow {
			c.faultIn(c.node(&model.ContextWindow), message.New("out_of_range", "the window is counted in tokens, and must be at least {limit}", plan.SmallestContextWindow))
		}
		if c.usable(&model.Fallback) && models[model.Fallback] == nil {
			c.fault(c.place(&model.Fallback), unknownModel(model.Fallback, value.Keys(models)))
		}
		if fallsBackToItself(name, models) {
			c.fault(c.place(&model.Fallback), message.New("fallback_cycle", "the fallbacks lead back to {model:q}; remove one", name))
		}
	}
}

func fallsBackToItself(name string, models map[string]*plan.Model) bool {
	next := models[name].Fallback
	for hops := 0; hops < len(models) && models[next] != nil; hops++ {
		if next == name {
			return true
		}
		next = models[next].Fallback
	}
	return false
}
