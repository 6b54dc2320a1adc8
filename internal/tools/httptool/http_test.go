package httptool

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOriginIgnoresLetterCaseAndTheDefaultPort(t *testing.T) {
	of := func(address string) string {
		parsed, err := url.Parse(address)
		require.NoError(t, err)
		return origin(parsed)
	}
	assert.Equal(t, of("https://erp.example/a"), of("HTTPS://ERP.example:443/b"))
	assert.NotEqual(t, of("https://erp.example"), of("https://erp.example:80"))
	assert.NotEqual(t, of("https://erp.example"), of("http://erp.example:443"))
}
