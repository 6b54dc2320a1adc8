<ns0:CrossIndustryInvoice xmlns:ns0="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
    xmlns="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100"
    xmlns:ns1="urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100">
  <ns0:ExchangedDocumentContext>
    <GuidelineSpecifiedDocumentContextParameter><ID>urn:cen.eu:en16931:2017</ID></GuidelineSpecifiedDocumentContextParameter>
  </ns0:ExchangedDocumentContext>
  <ns0:ExchangedDocument>
    <ID>R-1</ID><TypeCode>380</TypeCode>
    <IssueDateTime><ns1:DateTimeString format="102">20261103</ns1:DateTimeString></IssueDateTime>
  </ns0:ExchangedDocument>
  <ns0:SupplyChainTradeTransaction>
    <IncludedSupplyChainTradeLineItem>
      <AssociatedDocumentLineDocument><LineID>1</LineID></AssociatedDocumentLineDocument>
      <SpecifiedTradeProduct><SellerAssignedID>SR-30</SellerAssignedID><Name>SR-30</Name></SpecifiedTradeProduct>
      <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>2.78</ChargeAmount></NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
      <SpecifiedLineTradeDelivery><BilledQuantity>10</BilledQuantity></SpecifiedLineTradeDelivery>
      <SpecifiedLineTradeSettlement>
        <SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>27.80</LineTotalAmount></SpecifiedTradeSettlementLineMonetarySummation>
      </SpecifiedLineTradeSettlement>
    </IncludedSupplyChainTradeLineItem>
    <ApplicableHeaderTradeAgreement>
      <SellerTradeParty>
        <Name>Nordrohr Stahl GmbH</Name>
        <PostalTradeAddress><CityName>Kiel</CityName></PostalTradeAddress>
        <SpecifiedTaxRegistration><ID schemeID="VA">DE999000101</ID></SpecifiedTaxRegistration>
      </SellerTradeParty>
      <BuyerTradeParty><Name>Sitzwerk Büromöbel GmbH</Name><PostalTradeAddress><CityName>Herford</CityName></PostalTradeAddress></BuyerTradeParty>
      <BuyerOrderReferencedDocument><IssuerAssignedID>PO-1001</IssuerAssignedID></BuyerOrderReferencedDocument>
    </ApplicableHeaderTradeAgreement>
    <ApplicableHeaderTradeDelivery>
      <ActualDeliverySupplyChainEvent><OccurrenceDateTime><ns1:DateTimeString format="102">20261103</ns1:DateTimeString></OccurrenceDateTime></ActualDeliverySupplyChainEvent>
    </ApplicableHeaderTradeDelivery>
    <ApplicableHeaderTradeSettlement>
      <InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
      <SpecifiedTradeSettlementPaymentMeans>
        <PayeePartyCreditorFinancialAccount><IBANID>DE46 9999 0001 0000 0041 00</IBANID></PayeePartyCreditorFinancialAccount>
      </SpecifiedTradeSettlementPaymentMeans>
      <ApplicableTradeTax>
        <CalculatedAmount>5.28</CalculatedAmount><BasisAmount>27.80</BasisAmount><CategoryCode>S</CategoryCode><RateApplicablePercent>19</RateApplicablePercent>
      </ApplicableTradeTax>
      <SpecifiedTradeSettlementHeaderMonetarySummation>
        <LineTotalAmount>27.80</LineTotalAmount><TaxBasisTotalAmount>27.80</TaxBasisTotalAmount><TaxTotalAmount currencyID="EUR">5.28</TaxTotalAmount>
        <GrandTotalAmount>33.08</GrandTotalAmount><DuePayableAmount>33.08</DuePayableAmount>
      </SpecifiedTradeSettlementHeaderMonetarySummation>
    </ApplicableHeaderTradeSettlement>
  </ns0:SupplyChainTradeTransaction>
</ns0:CrossIndustryInvoice>
