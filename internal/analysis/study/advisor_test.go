package study

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func trials(kinds ...wire.Trial) (episodes []*episode) {
	for _, kind := range kinds {
		for range fewestForShortcut {
			episodes = append(episodes, &episode{run: "r", trial: kind})
		}
	}
	return episodes
}

func TestAShortcutIsWatched(t *testing.T) {
	for reason, c := range map[string]struct {
		shortcut plan.Shortcut
		episodes []*episode
		verdict  Verdict
	}{
		"It can go live":             {plan.Shortcut{Mode: plan.Shadow}, trials(wire.Agreed), Fixed},
		"The shortcut misses":        {plan.Shortcut{Mode: plan.Live}, trials(wire.Taken, wire.Missed), Agent},
		"has begun to miss":          {plan.Shortcut{Mode: plan.Live}, trials(wire.Taken, wire.Passed), Agent},
		"in 20 of the 20 runs since": {plan.Shortcut{Mode: plan.Live}, trials(wire.Missed, wire.Taken), Fixed},
	} {
		var advice Advice
		advice.noteTrials(&c.shortcut, c.episodes, fewestForShortcut)
		assert.Contains(t, advice.Reason, reason)
		assert.Equal(t, c.verdict, advice.Verdict, reason)
	}
}

func TestAFixedStepThatOftenEndsWithAPersonIsUpForReview(t *testing.T) {
	advice, often := adviseReview(StepReport{Kind: plan.CallStep, Figures: Figures{Times: 20, Troubled: 8}})
	assert.True(t, often)
	assert.Equal(t, Review, advice.Verdict)

	_, often = adviseReview(StepReport{Kind: plan.CallStep, Figures: Figures{Times: 20, WithPerson: 20}})
	assert.False(t, often, "approvals are routine")
}
