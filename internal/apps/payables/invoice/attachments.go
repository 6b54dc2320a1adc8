package invoice

import (
	"encoding/base64"
	"strings"
)

// Attachment is a document that an invoice carries inside its XML (BT-125).
type Attachment struct {
	Name    string
	Content []byte
}

// ReadWithAttachments reads an invoice in XML for a person to look at. An attachment that is not Base64 is given as it stands.
func ReadWithAttachments(content []byte) (Invoice, []Attachment, error) {
	root, err := rootOf(content)
	if err != nil {
		return Invoice{}, nil, err
	}
	var attachments []Attachment
	for _, path := range []string{
		"AdditionalDocumentReference/Attachment/EmbeddedDocumentBinaryObject",
		"SupplyChainTradeTransaction/ApplicableHeaderTradeAgreement/AdditionalReferencedDocument/AttachmentBinaryObject",
	} {
		for _, object := range root.all(path) {
			decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(string(object.text)), ""))
			if err != nil {
				decoded = object.text
			}
			attachments = append(attachments, Attachment{string(object.attr("filename")), decoded})
		}
	}
	i, err := root.invoice()
	return i, attachments, err
}
