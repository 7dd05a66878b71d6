<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<PubmedArticleSet>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000001</PMID><Article PubModel="Print">
<ArticleTitle>[Short-course antibiotic therapy for acute pyelonephritis].</ArticleTitle>
<Abstract>
<AbstractText Label="BACKGROUND" NlmCategory="BACKGROUND">The optimal duration of antibiotic therapy for pyelonephritis remains debated.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">We randomized 312 women to 7 or 14 days of treatment. Infection was defined as fever with bacteriuria of at least 10<sup>5</sup> CFU/mL.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS"><i>Escherichia coli</i> was isolated in 86% of cases. The cure rate at day 30 was 93.5% with the short course and 94.2% with the long course.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="CONCLUSIONS">Seven days of treatment are sufficient for uncomplicated pyelonephritis.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Antibiothérapie courte de la pyélonéphrite aiguë.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="CONTEXTE" NlmCategory="UNASSIGNED">La durée optimale de l’antibiothérapie de la pyélonéphrite reste débattue.</AbstractText>
<AbstractText Label="MÉTHODES" NlmCategory="UNASSIGNED">Nous avons randomisé 312 femmes entre 7 et 14 jours de traitement. L’infection était définie par une fièvre associée à une bactériurie d’au moins 10<sup>5</sup> UFC/mL.</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED"><i>Escherichia coli</i> a été isolé dans 86 % des cas. Le taux de guérison à J30 était de 93,5 % avec le traitement court et de 94,2 % avec le traitement long.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="UNASSIGNED">Sept jours de traitement suffisent en cas de pyélonéphrite non compliquée.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000002</PMID><Article PubModel="Print">
<ArticleTitle>[Home-based pulmonary rehabilitation in chronic obstructive pulmonary disease].</ArticleTitle>
<Abstract>
<AbstractText Label="INTRODUCTION" NlmCategory="BACKGROUND">Few patients with chronic obstructive pulmonary disease (COPD) have access to rehabilitation.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">An eight-week home programme was offered to 146 patients with a mean FEV<sub>1</sub> of 44% of the predicted value. Exercise tolerance was assessed with the six-minute walk test.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">Walking distance increased by 48 m at the end of the programme, but half of this gain was lost at one year in patients who had stopped all physical activity. No serious adverse event was reported.</AbstractText>
<AbstractText Label="CONCLUSIONS" NlmCategory="CONCLUSIONS">Home-based rehabilitation is effective but requires long-term support.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Réadaptation respiratoire à domicile dans la bronchopneumopathie chronique obstructive.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="INTRODUCTION" NlmCategory="UNASSIGNED">Peu de patients atteints de bronchopneumopathie chronique obstructive (BPCO) ont accès à la réadaptation.</AbstractText>
<AbstractText Label="MÉTHODES" NlmCategory="UNASSIGNED">Un programme de huit semaines à domicile a été proposé à 146 patients dont le VEMS moyen était à 44 % de la valeur théorique. La tolérance à l’effort a été évaluée par le test de marche de six minutes.</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED">La distance de marche avait augmenté de 48 m à la fin du programme. La moitié de ce gain était toutefois perdue à un an chez les patients ayant cessé toute activité physique. Aucun événement indésirable grave n’a été signalé.</AbstractText>
<AbstractText Label="CONCLUSIONS" NlmCategory="UNASSIGNED">La réadaptation à domicile est efficace, mais nécessite un accompagnement au long cours.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000003</PMID><Article PubModel="Print">
<ArticleTitle>[Withdrawal of benzodiazepines in nursing homes].</ArticleTitle>
<Abstract>
<AbstractText Label="OBJECTIVE" NlmCategory="OBJECTIVE">To evaluate a pharmacist-led protocol for withdrawing benzodiazepines.</AbstractText>
<AbstractText Label="DESIGN" NlmCategory="METHODS">Cluster randomized controlled trial.</AbstractText>
<AbstractText Label="SETTING" NlmCategory="METHODS">Sixteen public nursing homes.</AbstractText>
<AbstractText Label="PARTICIPANTS" NlmCategory="METHODS">We included 420 residents who had been treated for more than three months.</AbstractText>
<AbstractText Label="MAIN OUTCOME MEASURES" NlmCategory="METHODS">The outcomes were discontinuation at six months and the number of falls.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">Treatment was stopped in 39% of residents in the intervention group and 12% of controls. Falls decreased by 18%, with no deterioration in sleep.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="CONCLUSIONS">Gradual withdrawal is feasible even in very old people.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Sevrage des benzodiazépines en maison de retraite.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="OBJECTIF" NlmCategory="UNASSIGNED">Évaluer un protocole de sevrage des benzodiazépines piloté par un pharmacien.</AbstractText>
<AbstractText Label="TYPE D’ÉTUDE" NlmCategory="UNASSIGNED">Essai contrôlé randomisé en grappes.</AbstractText>
<AbstractText Label="CADRE" NlmCategory="UNASSIGNED">Seize maisons de retraite publiques.</AbstractText>
<AbstractText Label="PARTICIPANTS" NlmCategory="UNASSIGNED">Nous avons inclus 420 résidents traités depuis plus de trois mois.</AbstractText>
<AbstractText Label="PRINCIPAUX CRITÈRES DE JUGEMENT" NlmCategory="UNASSIGNED">Les critères étaient l’arrêt du traitement à six mois et le nombre de chutes.</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED">Le traitement a été arrêté chez 39 % des résidents du groupe d’intervention et 12 % des témoins. Les chutes ont diminué de 18 %, sans dégradation du sommeil.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="UNASSIGNED">Un sevrage progressif est réalisable même chez les personnes très âgées.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000004</PMID><Article PubModel="Print">
<ArticleTitle>[Ultrasound in the diagnosis of appendicitis in children].</ArticleTitle>
<Abstract>
<AbstractText Label="PURPOSE" NlmCategory="OBJECTIVE">To determine the accuracy of bedside ultrasound in children with suspected appendicitis.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">Emergency physicians examined 228 children aged 4 to 15 years. The reference standard was histology or clinical follow-up at 30 days.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">Sensitivity was 85% and specificity was 93% for a diameter greater than 6 mm. The appendix could not be seen in 47 children.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="CONCLUSIONS">A positive examination makes computed tomography unnecessary, but a negative one does not rule out the diagnosis.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>L’échographie dans le diagnostic de l’appendicite de l’enfant.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText>Déterminer les performances de l’échographie au lit du patient chez les enfants suspects d’appendicite. Des urgentistes ont examiné 228 enfants âgés de 4 à 15 ans. La référence était l’histologie ou le suivi clinique à 30 jours. La sensibilité était de 85 % et la spécificité de 93 % pour un diamètre supérieur à 6 mm. L’appendice n’a pas pu être visualisé chez 47 enfants. Un examen positif rend la tomodensitométrie inutile, mais un examen négatif n’exclut pas le diagnostic.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000005</PMID><Article PubModel="Print">
<ArticleTitle>[Screening for postpartum depression by midwives].</ArticleTitle>
<Abstract>
<AbstractText>Postpartum depression often goes unrecognized. Midwives administered a ten-item questionnaire to 674 mothers six weeks after delivery. Those with a high score were offered a psychiatric interview. Depression was confirmed in 11.3% of the participants. The main risk factors were a history of anxiety and a lack of family support. Routine screening can be incorporated into the postnatal visit.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Dépistage de la dépression du post-partum par les sages-femmes.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="CONTEXTE" NlmCategory="UNASSIGNED">La dépression du post-partum passe souvent inaperçue.</AbstractText>
<AbstractText Label="MÉTHODES" NlmCategory="UNASSIGNED">Des sages-femmes ont soumis un questionnaire de dix items à 674 mères six semaines après l’accouchement. Un entretien psychiatrique était proposé à celles dont le score était élevé.</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED">Une dépression a été confirmée chez 11,3 % des participantes. Les principaux facteurs de risque étaient des antécédents d’anxiété et un manque de soutien familial.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="UNASSIGNED">Un dépistage systématique peut être intégré à la consultation postnatale.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000006</PMID><Article PubModel="Print">
<ArticleTitle>[Daily emollients in childhood atopic dermatitis].</ArticleTitle>
<Abstract>
<AbstractText><b>Background</b>: Flares of atopic dermatitis disturb the sleep of children and their parents. <b>Methods</b>: We compared daily and on-demand application of an emollient in 190 children. The assessors were unaware of the treatment allocated. <b>Results</b>: The median time to the first flare was 112 days with daily application and 54 days with on-demand application. The use of topical corticosteroids was reduced by one third. <b>Conclusion</b>: Emollients should be continued between flares.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Émollients quotidiens dans la dermatite atopique de l’enfant.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText><b>Contexte</b> : Les poussées de dermatite atopique perturbent le sommeil des enfants et de leurs parents. <b>Méthodes</b> : Nous avons comparé l’application quotidienne d’un émollient à son application à la demande chez 190 enfants. Les évaluateurs ignoraient le traitement attribué. <b>Résultats</b> : Le délai médian avant la première poussée était de 112 jours avec l’application quotidienne et de 54 jours avec l’application à la demande. La consommation de dermocorticoïdes a été réduite d’un tiers. <b>Conclusion</b> : Les émollients doivent être poursuivis entre les poussées.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000007</PMID><Article PubModel="Print">
<ArticleTitle>[Continuous glucose monitoring in adolescents with type 1 diabetes].</ArticleTitle>
<Abstract>
<AbstractText Label="BACKGROUND" NlmCategory="BACKGROUND">Glycaemic control frequently deteriorates during adolescence.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">We assigned 164 adolescents to a glucose sensor or to capillary testing for 26 weeks. The primary outcome was glycated haemoglobin (HbA<sub>1c</sub>).</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">HbA<sub>1c</sub> was 0.5 percentage points lower in the sensor group (95% CI 0.2 to 0.8). Time spent below 3.9 mmol/L was reduced by 35 min per day.</AbstractText>
<AbstractText Label="CONCLUSIONS" NlmCategory="CONCLUSIONS">Continuous monitoring improves glycaemic control while reducing hypoglycaemia.</AbstractText>
<AbstractText Label="FUNDING" NlmCategory="BACKGROUND">The study was funded by a regional hospital research grant.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Mesure continue du glucose chez les adolescents diabétiques de type 1.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="CONTEXTE" NlmCategory="UNASSIGNED">L’équilibre glycémique se dégrade fréquemment à l’adolescence.</AbstractText>
<AbstractText Label="MÉTHODES" NlmCategory="UNASSIGNED">Nous avons réparti 164 adolescents entre un capteur de glucose et des glycémies capillaires pendant 26 semaines. Le critère principal était l’hémoglobine glyquée (HbA<sub>1c</sub>).</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED">L’HbA<sub>1c</sub> était inférieure de 0,5 point dans le groupe capteur (IC à 95 % : 0,2 à 0,8). Le temps passé sous 3,9 mmol/L a été réduit de 35 min par jour.</AbstractText>
<AbstractText Label="CONCLUSIONS" NlmCategory="UNASSIGNED">La mesure continue améliore l’équilibre glycémique tout en réduisant les hypoglycémies.</AbstractText>
<AbstractText Label="FINANCEMENT" NlmCategory="UNASSIGNED">L’étude a été financée par une subvention régionale de recherche hospitalière.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000008</PMID><Article PubModel="Print">
<ArticleTitle>[Night-time noise and sleep on surgical wards].</ArticleTitle>
<Abstract>
<AbstractText Label="OBJECTIVE" NlmCategory="OBJECTIVE">To measure night-time noise and its effect on the sleep of surgical patients.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">Sound levels were recorded in 40 rooms, and 118 patients wore an actigraph.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">We counted an average of 23 peaks above 60 dB per night. Patients in the noisiest rooms slept 52 min less than the others.</AbstractText>
<AbstractText Label="SURPRISES ALONG THE WAY" NlmCategory="UNASSIGNED">Trolleys woke patients more often than monitor alarms did.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="CONCLUSIONS">Simple changes to equipment could improve sleep in hospital.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Bruit nocturne et sommeil dans les services de chirurgie.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="OBJECTIF" NlmCategory="UNASSIGNED">Mesurer le bruit nocturne et son effet sur le sommeil des patients opérés.</AbstractText>
<AbstractText Label="MÉTHODES" NlmCategory="UNASSIGNED">Les niveaux sonores ont été enregistrés dans 40 chambres et 118 patients ont porté un actimètre.</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED">Nous avons dénombré en moyenne 23 pics supérieurs à 60 dB par nuit. Les patients des chambres les plus bruyantes dormaient 52 min de moins que les autres.</AbstractText>
<AbstractText Label="SURPRISES EN COURS DE ROUTE" NlmCategory="UNASSIGNED">Les chariots réveillaient les patients plus souvent que les alarmes des moniteurs.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="UNASSIGNED">De simples modifications du matériel pourraient améliorer le sommeil à l’hôpital.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000009</PMID><Article PubModel="Print">
<ArticleTitle>[Lactic acidosis in a patient taking metformin: a case report].</ArticleTitle>
<Abstract>
<AbstractText Label="INTRODUCTION" NlmCategory="BACKGROUND">Lactic acidosis is a rare but serious complication of metformin therapy.</AbstractText>
<AbstractText Label="CASE REPORT" NlmCategory="METHODS">A 72-year-old woman was admitted with confusion after four days of gastroenteritis. Tests showed a pH of 7.02, a lactate level of 14 mmol/L and acute kidney injury. She recovered fully after 48 hours of haemodialysis.</AbstractText>
<AbstractText Label="DISCUSSION" NlmCategory="CONCLUSIONS">Dehydration promotes accumulation of the drug by reducing its renal clearance. Patients should be advised to suspend treatment in the event of vomiting or diarrhoea.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Acidose lactique sous metformine : à propos d’un cas.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="INTRODUCTION" NlmCategory="UNASSIGNED">L’acidose lactique est une complication rare mais grave du traitement par metformine.</AbstractText>
<AbstractText Label="OBSERVATION" NlmCategory="UNASSIGNED">Une femme de 72 ans a été hospitalisée pour confusion après quatre jours de gastro-entérite. Le bilan montrait un pH à 7,02, des lactates à 14 mmol/L et une insuffisance rénale aiguë. Elle s’est complètement rétablie après 48 heures d’hémodialyse.</AbstractText>
<AbstractText Label="DISCUSSION" NlmCategory="UNASSIGNED">La déshydratation favorise l’accumulation du médicament en diminuant sa clairance rénale. Il faut conseiller aux patients de suspendre le traitement en cas de vomissements ou de diarrhée.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000010</PMID><Article PubModel="Print">
<ArticleTitle>[Enhanced recovery after surgery for colon cancer].</ArticleTitle>
<Abstract>
<AbstractText Label="AIM" NlmCategory="OBJECTIVE">To assess the effect of an enhanced recovery programme on the length of hospital stay.</AbstractText>
<AbstractText Label="PATIENTS AND METHODS" NlmCategory="METHODS">We compared 155 patients managed under the programme with 170 historical controls. Patients with a body mass index above 40 kg/m<sup>2</sup> were excluded.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">The median stay fell from 9 to 5 days (P &lt; 0.001). Readmission rates did not differ (7.1% vs. 6.5%). Two thirds of the operations were performed by laparoscopy.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="CONCLUSIONS">The programme shortens the hospital stay without increasing readmissions.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Récupération améliorée après chirurgie du cancer du côlon.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="BUT" NlmCategory="UNASSIGNED">Évaluer l’effet d’un programme de récupération améliorée sur la durée d’hospitalisation.</AbstractText>
<AbstractText Label="PATIENTS ET MÉTHODES" NlmCategory="UNASSIGNED">Nous avons comparé 155 patients pris en charge selon ce programme à 170 témoins historiques. Les patients dont l’indice de masse corporelle dépassait 40 kg/m<sup>2</sup> ont été exclus.</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED">La durée médiane de séjour est passée de 9 à 5 jours (p &lt; 0,001). Les taux de réadmission ne différaient pas (7,1 % contre 6,5 %).</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="UNASSIGNED">Le programme raccourcit l’hospitalisation sans augmenter les réadmissions.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000011</PMID><Article PubModel="Print">
<ArticleTitle>[Undiagnosed atrial fibrillation detected in community pharmacies].</ArticleTitle>
<Abstract>
<AbstractText Label="BACKGROUND" NlmCategory="BACKGROUND">Atrial fibrillation is often discovered only after a stroke.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">A 30-second electrocardiogram (ECG) was offered to customers over 65 years of age in 52 pharmacies. Abnormal tracings were reviewed by a cardiologist.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">Previously unknown fibrillation was confirmed in 61 of the 3,480 participants, 49 of whom started anticoagulant therapy within a month of seeing their general practitioner. Fewer than 4% of the tracings were uninterpretable.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="CONCLUSIONS">Pharmacies are a suitable setting for opportunistic screening.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Repérage de la fibrillation atriale méconnue en pharmacie d’officine.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="CONTEXTE" NlmCategory="UNASSIGNED">La fibrillation atriale n’est souvent découverte qu’après un accident vasculaire cérébral.</AbstractText>
<AbstractText Label="MÉTHODES" NlmCategory="UNASSIGNED">Un électrocardiogramme (ECG) de 30 secondes a été proposé aux clients de plus de 65 ans dans 52 pharmacies. Les tracés anormaux étaient relus par un cardiologue.</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED">Une fibrillation jusque-là inconnue a été confirmée chez 61 des 3 480 participants. Parmi eux, 49 ont commencé un traitement anticoagulant dans le mois suivant la consultation de leur médecin généraliste. Moins de 4 % des tracés étaient ininterprétables.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="UNASSIGNED">Les pharmacies se prêtent bien à un dépistage opportuniste.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000012</PMID><Article PubModel="Print">
<ArticleTitle>[Biofilm formation by <i>Staphylococcus aureus</i> on titanium implants].</ArticleTitle>
<Abstract>
<AbstractText Label="OBJECTIVES" NlmCategory="OBJECTIVE">To test whether a silver coating limits biofilm formation on titanium.</AbstractText>
<AbstractText Label="MATERIALS AND METHODS" NlmCategory="METHODS">Coated and uncoated discs were incubated with 12 clinical strains of <i>S. aureus</i> at 37 °C. Cytotoxicity was assessed in osteoblasts cultured under 5% CO<sub>2</sub>.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">The coating reduced the bacterial load by 2.8 log<sub>10</sub> at 48 h. Cell viability remained above 90%.</AbstractText>
<AbstractText Label="CONCLUSIONS" NlmCategory="CONCLUSIONS">These <i>in vitro</i> results warrant evaluation in an animal model.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Formation de biofilm par <i>Staphylococcus aureus</i> sur les implants en titane.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="OBJECTIFS" NlmCategory="UNASSIGNED">Vérifier si un revêtement d’argent limite la formation de biofilm sur le titane.</AbstractText>
<AbstractText Label="MATÉRIEL ET MÉTHODES" NlmCategory="UNASSIGNED">Des disques avec et sans revêtement ont été incubés à 37 °C avec 12 souches cliniques de <i>S. aureus</i>. La cytotoxicité a été évaluée sur des ostéoblastes cultivés sous 5 % de CO<sub>2</sub>.</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED">Le revêtement a réduit la charge bactérienne de 2,8 log<sub>10</sub> à 48 h. La viabilité cellulaire est restée supérieure à 90 %.</AbstractText>
<AbstractText Label="CONCLUSIONS" NlmCategory="UNASSIGNED">Ces résultats <i>in vitro</i> justifient une évaluation sur un modèle animal.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000013</PMID><Article PubModel="Print">
<ArticleTitle>[Vitamin D deficiency in night workers].</ArticleTitle>
<Abstract>
<AbstractText>Night work reduces exposure to sunlight. We measured serum vitamin D in 240 hospital employees at the end of winter. Half of them worked only at night. Deficiency was found in 44% of night workers and 29% of day workers. The difference persisted after adjustment for age and diet. Occupational physicians should be aware of this risk.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Carence en vitamine D chez les travailleurs de nuit.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText>Abstract available from the publisher.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000014</PMID><Article PubModel="Print">
<ArticleTitle>[What role for simulation in the training of anaesthetists?].</ArticleTitle>
<Language>fre</Language><VernacularTitle>Quelle place pour la simulation dans la formation des anesthésistes ?</VernacularTitle></Article>
</MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000015</PMID><Article PubModel="Print">
<ArticleTitle>Supervised exercise for osteoarthritis of the knee.</ArticleTitle>
<Abstract>
<AbstractText Label="BACKGROUND" NlmCategory="BACKGROUND">Exercise is recommended for knee osteoarthritis, but adherence is poor.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">We randomized 204 adults to supervised classes or written advice. Pain was rated on a 100 mm visual analogue scale.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">At 12 weeks, pain was 11 mm lower in the supervised group. The difference was no longer significant at one year.</AbstractText>
<AbstractText Label="CONCLUSIONS" NlmCategory="CONCLUSIONS">Supervision provides a short-term benefit that fades once the classes end.</AbstractText>
</Abstract><Language>eng</Language></Article>
</MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000016</PMID><Article PubModel="Print">
<ArticleTitle>[Dengue seroprevalence among blood donors].</ArticleTitle>
<Abstract>
<AbstractText Label="OBJECTIVE" NlmCategory="OBJECTIVE">To estimate the seroprevalence of dengue among blood donors in a coastal city.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">We tested 1,150 serum samples for IgG antibodies. Donors completed a questionnaire about their housing.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">Seroprevalence was 41.2% and increased with age. Only one seropositive donor in five recalled having had the disease.</AbstractText>
<AbstractText Label="CONCLUSIONS" NlmCategory="CONCLUSIONS">Case reporting greatly underestimates transmission of the virus.</AbstractText>
</Abstract><Language>spa</Language><VernacularTitle>Seroprevalencia del dengue en donantes de sangre.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="spa">
<AbstractText Label="OBJETIVO" NlmCategory="UNASSIGNED">Estimar la seroprevalencia del dengue en donantes de sangre de una ciudad costera.</AbstractText>
<AbstractText Label="MÉTODOS" NlmCategory="UNASSIGNED">Se buscaron anticuerpos IgG en 1150 muestras de suero. Los donantes respondieron un cuestionario sobre su vivienda.</AbstractText>
<AbstractText Label="RESULTADOS" NlmCategory="UNASSIGNED">La seroprevalencia fue del 41,2% y aumentó con la edad. Solo uno de cada cinco donantes seropositivos recordaba haber padecido la enfermedad.</AbstractText>
<AbstractText Label="CONCLUSIONES" NlmCategory="UNASSIGNED">La notificación de casos subestima considerablemente la transmisión del virus.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000017</PMID><Article PubModel="Print">
<ArticleTitle>[Sugary drinks and excess weight in schoolchildren].</ArticleTitle>
<Abstract>
<AbstractText Label="OBJECTIVE" NlmCategory="OBJECTIVE">To study the association between sugary drinks and excess weight in children.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">We weighed and measured 820 pupils aged 6 to 11 years. Their parents kept a three-day food diary.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">The prevalence of excess weight was 32%. It was higher among children who drank more than 250 mL per day (OR 1.8).</AbstractText>
<AbstractText Label="CONCLUSIONS" NlmCategory="CONCLUSIONS">Schools should make drinking water freely available.</AbstractText>
</Abstract><Language>spa</Language><VernacularTitle>Bebidas azucaradas y exceso de peso en escolares.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="spa">
<AbstractText Label="OBJETIVO" NlmCategory="UNASSIGNED">Estudiar la asociación entre las bebidas azucaradas y el exceso de peso en niños.</AbstractText>
<AbstractText Label="MÉTODOS" NlmCategory="UNASSIGNED">Se pesó y midió a 820 alumnos de 6 a 11 años. Sus padres llevaron un diario de alimentación durante tres días.</AbstractText>
<AbstractText Label="RESULTADOS" NlmCategory="UNASSIGNED">La prevalencia de exceso de peso fue del 32%. Fue mayor en los niños que bebían más de 250 mL al día (OR 1,8).</AbstractText>
<AbstractText Label="CONCLUSIONES" NlmCategory="UNASSIGNED">Las escuelas deberían ofrecer libre acceso al agua potable.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">900000018</PMID><Article PubModel="Print">
<ArticleTitle>[Magnesium for nocturnal leg cramps].</ArticleTitle>
<Abstract>
<AbstractText Label="OBJECTIVE" NlmCategory="OBJECTIVE">To assess the efficacy of magnesium against nocturnal cramps.</AbstractText>
<AbstractText Label="METHODS" NlmCategory="METHODS">Eighty adults received 300 mg of magnesium or a placebo each evening. Cramps were recorded for four weeks.</AbstractText>
<AbstractText Label="RESULTS" NlmCategory="RESULTS">Their frequency decreased to a similar extent in both groups. Diarrhoea was more common with magnesium.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="CONCLUSIONS">Magnesium was no more effective than placebo.</AbstractText>
</Abstract><Language>fre</Language><VernacularTitle>Le magnésium contre les crampes nocturnes des jambes.</VernacularTitle></Article>
<OtherAbstract Type="Publisher" Language="fre">
<AbstractText Label="OBJECTIF" NlmCategory="UNASSIGNED">Évaluer l’efficacité du magnésium contre les crampes nocturnes.</AbstractText>
<AbstractText Label="MÉTHODES" NlmCategory="UNASSIGNED">Quatre-vingts adultes ont reçu chaque soir 300 mg de magnésium ou un placebo. Les crampes ont été consignées pendant quatre semaines.</AbstractText>
<AbstractText Label="RÉSULTATS" NlmCategory="UNASSIGNED">Leur fréquence a diminué de façon comparable dans les deux groupes. La diarrhée était plus fréquente sous magnésium.</AbstractText>
<AbstractText Label="CONCLUSION" NlmCategory="UNASSIGNED">Le magnésium n’a pas été plus efficace que le placebo.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle>
<DeleteCitation><PMID Version="1">900000018</PMID></DeleteCitation>
</PubmedArticleSet>
