package message_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/protocol/message"
)

func TestValuesFillPlaceholdersInOrder(t *testing.T) {
	got := message.New("send_failed", "{tool} with key {key:q} failed {count} times: {cause}; see {tool}", "bank.pay", `a"b`, 3, errors.New("no answer"))
	assert.Equal(t, message.Message{
		Code:   "send_failed",
		Params: message.Params{"tool": "bank.pay", "key": `a"b`, "count": "3", "cause": "no answer"},
		Text:   `bank.pay with key "a\"b" failed 3 times: no answer; see bank.pay`,
	}, got)
}

func TestAValueIsNeverReadAsATemplate(t *testing.T) {
	got := message.New("rejected", "{reason} by {person}", "{person} %s $1", "anna")
	assert.Equal(t, "{person} %s $1 by anna", got.Text)
}

func TestAReasonIsOptional(t *testing.T) {
	rejected := message.New("rejected", "rejected by {person}", "anna")
	assert.Equal(t, message.Message{
		Code: "rejected", Params: message.Params{"person": "anna", "reason": "too much"}, Text: "rejected by anna: too much",
	}, rejected.Because("too much"))
	assert.Equal(t, message.Params{"person": "anna"}, rejected.Params)
	assert.Equal(t, rejected, rejected.Because(""))
}
