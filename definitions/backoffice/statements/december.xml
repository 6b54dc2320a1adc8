<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up statement: a customer pays AR-2041, and the bank takes its fee. -->
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08">
  <BkToCstmrStmt>
    <GrpHdr><MsgId>2026-12-18</MsgId><CreDtTm>2026-12-18T20:00:00+01:00</CreDtTm></GrpHdr>
    <Stmt>
      <Id>2026-244</Id>
      <Acct><Id><IBAN>DE97999900000000001000</IBAN></Id></Acct>
      <Bal><Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">80000.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-12-17</Dt></Dt></Bal>
      <Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">84140.10</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-12-18</Dt></Dt></Bal>
      <Ntry>
        <Amt Ccy="EUR">4165.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>
        <BookgDt><Dt>2026-12-18</Dt></BookgDt><AcctSvcrRef>2026121800017</AcctSvcrRef><BkTxCd/>
        <NtryDtls><TxDtls>
          <RltdPties><Dbtr><Pty><Nm>Kontorhaus Einrichtungen GmbH</Nm></Pty></Dbtr></RltdPties>
          <RmtInf><Ustrd>Rechnung AR-2041</Ustrd></RmtInf>
        </TxDtls></NtryDtls>
      </Ntry>
      <Ntry>
        <Amt Ccy="EUR">24.90</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>
        <BookgDt><Dt>2026-12-18</Dt></BookgDt><AcctSvcrRef>2026121800018</AcctSvcrRef><BkTxCd/>
        <AddtlNtryInf>Kontoführung Dezember</AddtlNtryInf>
      </Ntry>
    </Stmt>
  </BkToCstmrStmt>
</Document>
