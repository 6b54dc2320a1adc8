package pages

import (
	"bytes"
	"context"
	"errors"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
)

// faltering is a Temporal that takes every start, and loses its answer to the second.
type faltering struct {
	client.Client
	started []string
}

func (f *faltering) ExecuteWorkflow(_ context.Context, options client.StartWorkflowOptions, _ any, _ ...any) (client.WorkflowRun, error) {
	f.started = append(f.started, options.ID)
	if len(f.started) == 2 {
		return nil, errors.New("connection reset")
	}
	return nil, nil
}

func (*faltering) DescribeWorkflowExecution(context.Context, string, string) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	return nil, serviceerror.NewNotFound("no such workflow")
}

func TestAStartThatBreaksOffNamesItsRunsAndCanBeSentAgain(t *testing.T) {
	o := newOffice(t)
	o.signIn(password, "")
	upload := func() *httptest.ResponseRecorder {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		require.NoError(t, form.WriteField("once", "the-same"))
		for _, name := range []string{"a", "b", "c"} {
			file, err := form.CreateFormFile("f.file", name)
			require.NoError(t, err)
			_, err = file.Write([]byte(name))
			require.NoError(t, err)
		}
		require.NoError(t, form.Close())
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "https://bridle.test/start/filed", &body)
		request.Header.Set("Content-Type", form.FormDataContentType())
		request.AddCookie(o.session)
		response := httptest.NewRecorder()
		o.pages.ServeHTTP(response, request)
		return response
	}

	page := upload().Body.String()
	require.Len(t, o.temporal.started, 2, page)
	assert.Contains(t, page, `<a href="/runs/`+o.temporal.started[0]+`">`)
	assert.Contains(t, page, o.temporal.started[1]+" may have started")
	assert.Contains(t, page, `name="once" value="the-same"`)

	assert.Equal(t, http.StatusSeeOther, upload().Code)
	require.Len(t, o.temporal.started, 4)
	assert.Equal(t, o.temporal.started[1], o.temporal.started[2], "Temporal makes one run of one id")
}
