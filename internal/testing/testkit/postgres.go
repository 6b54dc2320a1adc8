package testkit

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Postgres returns the address of an empty database that lasts as long as the test.
func Postgres(tb testing.TB) string {
	tb.Helper()
	server := NeedEnv(tb, "BRIDLE_TEST_POSTGRES", "PostgreSQL")
	admin, err := pgx.Connect(tb.Context(), server)
	require.NoError(tb, err)
	name := "bridle_" + strings.ToLower(rand.Text())
	_, err = admin.Exec(tb.Context(), "create database "+name)
	require.NoError(tb, err)
	tb.Cleanup(func() {
		ctx := context.WithoutCancel(tb.Context())
		_, err := admin.Exec(ctx, "drop database "+name+" with (force)")
		assert.NoError(tb, err)
		assert.NoError(tb, admin.Close(ctx))
	})

	address, err := url.Parse(server)
	require.NoError(tb, err)
	address.Path = "/" + name
	return address.String()
}
