package secrets_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools/secrets"
)

func TestASecretLeavesNoPartOfAFailure(t *testing.T) {
	t.Setenv("ERP_TOKEN", "erp-secret-4f9a")
	var keeper secrets.Keeper
	token := keeper.Credential("${env.ERP_TOKEN}", "connection erp")
	_, failure := keeper.Hide(nil, wire.Fail(wire.Rejected, "test", "{tool} refused {text:q}", "erp.pay", token).WithHint("try "+token))

	assert.NotContains(t, value.JSON(failure), token)
	assert.Equal(t, "${env.ERP_TOKEN}", failure.Params["text"])
	assert.Equal(t, `erp.pay refused "${env.ERP_TOKEN}"`, failure.WithoutHint())
}
