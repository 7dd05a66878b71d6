<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<collection><source></source><date></date><key></key>
<document><id>INVENTED-S0001</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Text message reminders and completion of infant vaccination in rural districts</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIVE: To determine whether text message reminders improve the completion of infant vaccination.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> METHODS: We randomly assigned 24 rural health centres to weekly reminders or usual care.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> A total of 1860 infants were followed up until the age of 12 months.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> FINDINGS: Coverage with three doses of pentavalent vaccine was 84.2% in the intervention group and 71.5% in the control group.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> The effect was greatest in households located more than 5 km from a health centre.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: Reminders are an inexpensive way to improve vaccination coverage in rural areas.</text></sentence>
</passage></document>
<document><id>INVENTED-S0001</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Rappels par SMS et achèvement de la vaccination des nourrissons dans des districts ruraux</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Déterminer si des rappels par SMS favorisent l'achèvement de la vaccination des nourrissons.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Nous avons réparti aléatoirement 24 centres de santé ruraux entre rappels hebdomadaires et soins habituels.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Au total, 1860 nourrissons ont été suivis jusqu'à l'âge de 12 mois.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: La couverture par trois doses de vaccin pentavalent était de 84,2% dans le groupe d'intervention et de 71,5% dans le groupe témoin.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> L'effet était maximal dans les ménages situés à plus de 5 km d'un centre de santé.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: Les rappels sont un moyen peu coûteux d'améliorer la couverture vaccinale en milieu rural.</text></sentence>
</passage></document>
<document><id>INVENTED-S0002</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Durability of insecticide-treated bed nets after three years of use</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIVE: To assess the physical condition and efficacy of bed nets three years after a distribution campaign.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> METHODS: We inspected 640 nets in 18 villages.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Insecticidal activity was measured by exposing Anopheles gambiae s.l. to netting samples for 3 min.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> FINDINGS: Only 46% of the nets were still serviceable, and mean mosquito mortality at 24 h had fallen to 58%, well below the 80% threshold set in the protocol.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Frequent washing was associated with loss of efficacy (odds ratio, OR: 2.4; 95% confidence interval, CI: 1.6-3.5).</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: A three-year interval between campaigns appears too long to maintain protection against malaria.</text></sentence>
</passage></document>
<document><id>INVENTED-S0002</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Durabilité des moustiquaires imprégnées d'insecticide après trois ans d'utilisation</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Évaluer l'état physique et l'efficacité des moustiquaires trois ans après une campagne de distribution.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Nous avons inspecté 640 moustiquaires dans 18 villages.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> L'activité insecticide a été mesurée en exposant Anopheles gambiae s.l. à des échantillons de tulle pendant 3 min.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: Seules 46% des moustiquaires étaient encore utilisables.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> La mortalité moyenne des moustiques à 24 h était tombée à 58%, bien en deçà du seuil de 80% fixé dans le protocole.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Les lavages fréquents étaient associés à une perte d'efficacité (rapport de cotes, RC: 2,4; intervalle de confiance, IC, à 95%: 1,6-3,5).</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> CONCLUSION: Un intervalle de trois ans entre les campagnes semble trop long pour maintenir la protection contre le paludisme.</text></sentence>
</passage></document>
<document><id>INVENTED-S0003</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Solar-powered oxygen supply in a remote district hospital</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>PROBLEM: Power cuts regularly interrupted oxygen therapy for children with severe pneumonia.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> APPROACH: We connected three oxygen concentrators to solar panels and a battery bank.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Nurses received two days of training in pulse oximetry.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> LOCAL SETTING: The 90-bed hospital serves a mountain population of about 120 000 people.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> RELEVANT CHANGES: Interruptions fell from 31 to 2 hours per month.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Case fatality from pneumonia decreased from 9.1% to 5.4% within one year.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> LESSONS LEARNT: Solar power can provide a reliable oxygen supply if a budget is set aside for maintenance.</text></sentence>
</passage></document>
<document><id>INVENTED-S0003</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Production d'oxygène par énergie solaire dans un hôpital de district isolé</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>PROBLÈME: Des coupures de courant interrompaient régulièrement l'oxygénothérapie des enfants atteints de pneumonie sévère.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> APPROCHE: Nous avons raccordé trois concentrateurs d'oxygène à des panneaux solaires et à un parc de batteries.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Le personnel infirmier a reçu deux jours de formation à l'oxymétrie de pouls.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> ENVIRONNEMENT LOCAL: Cet hôpital de 90 lits dessert une population montagnarde d'environ 120 000 habitants.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> CHANGEMENTS SIGNIFICATIFS: Les interruptions sont passées de 31 à 2 heures par mois.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> La létalité de la pneumonie a reculé de 9,1% à 5,4% en un an.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> LEÇONS TIRÉES: L'énergie solaire peut assurer un approvisionnement fiable en oxygène si un budget est réservé à l'entretien.</text></sentence>
</passage></document>
<document><id>INVENTED-S0004</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Anaemia in pregnancy and adherence to iron supplementation</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Background: Anaemia remains common during pregnancy despite the free distribution of iron tablets.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> Methods: This cross-sectional study included 512 women in their third trimester.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Anaemia was defined as a haemoglobin concentration below 11 g/dL.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Results: The prevalence of anaemia was 38.7%.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Women who had taken at least 90 tablets were less often anaemic than the others (26% vs. 47%; p&lt;0.001).</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Nausea was the main reason given for stopping treatment.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> Conclusion: Antenatal counselling should address the side effects of iron.</text></sentence>
</passage></document>
<document><id>INVENTED-S0004</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Anémie pendant la grossesse et observance de la supplémentation en fer</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Contexte : L'anémie reste fréquente pendant la grossesse malgré la distribution gratuite de comprimés de fer.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> Méthodes : Cette étude transversale a inclus 512 femmes au troisième trimestre.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> L'anémie était définie par un taux d'hémoglobine inférieur à 11 g/dL.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Résultats : La prévalence de l'anémie était de 38,7 %.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Les femmes ayant pris au moins 90 comprimés étaient moins souvent anémiées que les autres (26 % contre 47 % ; p&lt;0,001).</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Les nausées étaient le principal motif d'arrêt du traitement invoqué.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> Conclusion : Les conseils prénatals devraient aborder les effets indésirables du fer.</text></sentence>
</passage></document>
<document><id>INVENTED-S0005</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>The experience of family caregivers after a stroke</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Returning home after a stroke shifts much of the burden of care onto the family.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> This qualitative study explores how relatives adapt to their new role.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> We conducted 27 semi-structured interviews between three and six months after discharge.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Three themes emerged: lack of preparation, social isolation and loss of income.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Most participants had learnt to move and feed the patient without any professional help.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Home visits during the first few weeks could ease this transition.</text></sentence>
</passage></document>
<document><id>INVENTED-S0005</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Le vécu des aidants familiaux après un accident vasculaire cérébral</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Le retour à domicile après un accident vasculaire cérébral reporte sur la famille une grande partie de la charge des soins.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> Cette étude qualitative explore la façon dont les proches s'adaptent à leur nouveau rôle.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Nous avons mené 27 entretiens semi-directifs entre trois et six mois après la sortie de l'hôpital.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Trois thèmes se sont dégagés : le manque de préparation, l'isolement social et la perte de revenus.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> La plupart des participants avaient appris à déplacer et à nourrir le patient sans aucune aide professionnelle.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Des visites à domicile au cours des premières semaines pourraient faciliter cette transition.</text></sentence>
</passage></document>
<document><id>INVENTED-S0006</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Time to tuberculosis treatment after the introduction of molecular testing</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIVE: To measure the effect of on-site molecular testing on the time to tuberculosis treatment.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> METHODS: We reviewed the registers of 11 clinics before and after the test was introduced.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> The analysis included 2304 adults, of whom 19% were infected with human immunodeficiency virus (HIV) FINDINGS: The median time to treatment fell from 12 days to 3 days.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Loss to follow-up before treatment decreased from 15.8% to 6.9%.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Rifampicin resistance was detected in 41 patients.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: Decentralized testing shortens delays and reduces the number of untreated patients.</text></sentence>
</passage></document>
<document><id>INVENTED-S0006</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Délai de traitement de la tuberculose après l'introduction d'un test moléculaire</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Mesurer l'effet d'un test moléculaire réalisé sur place sur le délai de traitement de la tuberculose.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Nous avons examiné les registres de 11 dispensaires avant et après l'introduction du test.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> L'analyse a porté sur 2304 adultes, dont 19% étaient infectés par le virus de l'immunodéficience humaine (VIH).</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: Le délai médian de mise sous traitement est passé de 12 à 3 jours.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> La proportion de perdus de vue avant traitement a diminué de 15,8% à 6,9%.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Une résistance à la rifampicine a été détectée chez 41 patients.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> CONCLUSION: La décentralisation des tests raccourcit les délais et réduit le nombre de patients non traités.</text></sentence>
</passage></document>
<document><id>INVENTED-S0007</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Household water chlorination and childhood diarrhoea</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIVE: To estimate the effect of household water chlorination on diarrhoea in children under five years of age.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> METHODS: We visited 730 households every two weeks for one year.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Free chlorine was measured in stored water at each visit.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Field workers entered the data on tablets that were synchronized every evening.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> FINDINGS: The incidence of diarrhoea was 29% lower in households with a chlorine concentration of at least 0.2 mg/L.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> However, only one household in three treated its water regularly.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> CONCLUSION: Chlorination protects children, but its benefit is limited by irregular use.</text></sentence>
</passage></document>
<document><id>INVENTED-S0007</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Chloration de l'eau à domicile et diarrhée de l'enfant</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Estimer l'effet de la chloration de l'eau à domicile sur la diarrhée chez les enfants de moins de cinq ans.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Nous avons rendu visite à 730 ménages toutes les deux semaines pendant un an.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Le chlore libre a été dosé dans l'eau stockée à chaque visite.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: L'incidence de la diarrhée était inférieure de 29% dans les ménages où la concentration de chlore atteignait au moins 0,2 mg/L.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Cependant, seul un ménage sur trois traitait régulièrement son eau.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: La chloration protège les enfants, mais son bénéfice est limité par une utilisation irrégulière.</text></sentence>
</passage></document>
<document><id>INVENTED-S0008</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Helmet use and head injuries among motorcyclists</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIVE: To evaluate the impact of a law requiring motorcyclists to wear a helmet.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> METHODS: We carried out an interrupted time-series analysis of admissions to four trauma centres over 60 months.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Helmet use was observed at 30 intersections.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> FINDINGS: The proportion of riders wearing a helmet rose from 34% to 81%.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Admissions for severe head injury fell by 27% (95% CI: 18-35), whereas those for limb fractures remained stable.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: The law was followed by a marked reduction in head injuries.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> It should now be extended to passengers.</text></sentence>
</passage></document>
<document><id>INVENTED-S0008</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Port du casque et traumatismes crâniens chez les motocyclistes</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Évaluer l'impact d'une loi imposant le port du casque aux motocyclistes.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Nous avons analysé par séries chronologiques interrompues les admissions dans quatre centres de traumatologie sur 60 mois.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Le port du casque a été observé à 30 carrefours.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: La proportion de conducteurs casqués est passée de 34% à 81%.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Les admissions pour traumatisme crânien grave ont baissé de 27% (IC à 95%: 18-35), tandis que celles pour fracture d'un membre sont restées stables.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: La loi a été suivie d'une nette réduction des traumatismes crâniens.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> Il convient désormais de l'étendre aux passagers.</text></sentence>
</passage></document>
<document><id>INVENTED-S0009</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Scaphoid nonunion treated with a vascularized bone graft</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Nonunion of the scaphoid leads to osteoarthritis of the wrist if left untreated.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> We report a retrospective series of 34 patients treated with a vascularized graft from the distal radius.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> The mean age was 29 years and the mean follow-up was 42 months.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Union was achieved in 30 cases after an average of 11 weeks, and the four failures all occurred in smokers with necrosis of the proximal pole.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Grip strength reached 87% of that on the healthy side.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> This technique gives reliable results, provided that patients stop smoking before surgery.</text></sentence>
</passage></document>
<document><id>INVENTED-S0009</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Pseudarthrose du scaphoïde traitée par greffon osseux vascularisé</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>En l'absence de traitement, la pseudarthrose du scaphoïde conduit à l'arthrose du poignet.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> Nous rapportons une série rétrospective de 34 patients traités par un greffon vascularisé prélevé sur le radius distal.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> L'âge moyen était de 29 ans et le recul moyen de 42 mois.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> La consolidation a été obtenue dans 30 cas, en 11 semaines en moyenne.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Les quatre échecs sont tous survenus chez des fumeurs présentant une nécrose du pôle proximal.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> La force de préhension atteignait 87 % de celle du côté sain.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> Cette technique donne des résultats fiables, à condition que les patients cessent de fumer avant l'intervention.</text></sentence>
</passage></document>
<document><id>INVENTED-S0010</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Nurse-led management of hypertension in primary care</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>BACKGROUND: A shortage of physicians limits access to treatment for hypertension.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> OBJECTIVE: To compare follow-up by nurses with follow-up by physicians.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> METHODS: In this non-inferiority trial, 908 adults were randomized to one of the two strategies.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> The primary outcome was the change in systolic blood pressure at 12 months.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> RESULTS: Blood pressure fell by 14.1 mmHg with nurses and by 13.4 mmHg with physicians.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> The frequency of adverse events was similar in the two groups.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> The annual cost per patient was 22% lower with nurse-led care.</text></sentence>
<sentence><infon key="sentnum">7</infon><offset>-1</offset><text> CONCLUSIONS: Trained nurses can safely manage uncomplicated hypertension.</text></sentence>
</passage></document>
<document><id>INVENTED-S0010</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Prise en charge infirmière de l'hypertension en soins primaires</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>CONTEXTE: La pénurie de médecins limite l'accès au traitement de l'hypertension.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> OBJECTIF: Comparer le suivi infirmier au suivi médical.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> MÉTHODES: Dans cet essai de non-infériorité, 908 adultes ont été répartis par tirage au sort entre les deux stratégies.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Le critère de jugement principal était la variation de la pression artérielle systolique à 12 mois.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> RÉSULTATS: La pression artérielle a baissé de 14,1 mmHg avec les infirmiers et de 13,4 mmHg avec les médecins.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> La fréquence des événements indésirables était comparable dans les deux groupes.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> Le coût annuel par patient était inférieur de 22% avec le suivi infirmier.</text></sentence>
<sentence><infon key="sentnum">7</infon><offset>-1</offset><text> CONCLUSIONS: Des infirmiers formés peuvent prendre en charge sans risque l'hypertension non compliquée.</text></sentence>
</passage></document>
<document><id>INVENTED-S0011</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Availability and price of insulin in private pharmacies</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIVE: To describe the availability and affordability of insulin in three provinces.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> METHODS: We surveyed a random sample of 215 private pharmacies.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Prices were expressed as days of work at the minimum wage.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> FINDINGS: Human insulin was in stock in 62% of urban pharmacies and 23% of rural pharmacies.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> A 10 mL vial cost a median of 4.6 days' wages.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: Insulin remains out of reach for many people with diabetes, particularly outside cities.</text></sentence>
</passage></document>
<document><id>INVENTED-S0011</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Disponibilité et prix de l'insuline dans les pharmacies privées</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Décrire la disponibilité et l'accessibilité financière de l'insuline dans trois provinces.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Nous avons enquêté auprès d'un échantillon aléatoire de 215 pharmacies privées.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Les prix ont été exprimés en journées de travail au salaire minimum.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: L'insuline humaine était en stock dans 62% des pharmacies urbaines et 23% des pharmacies rurales.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Le coût médian d'un flacon de 10 mL représentait 4,6 jours de salaire.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: L'insuline reste hors de portée de nombreuses personnes diabétiques, surtout en dehors des villes.</text></sentence>
</passage></document>
<document><id>INVENTED-S0012</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Hearing loss among sawmill workers</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Objective: To estimate the prevalence of noise-induced hearing loss in sawmills.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> Materials and methods: Pure-tone audiometry was performed on 286 workers.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Noise exposure was recorded with personal dosimeters over an 8-hour shift.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Results: Mean exposure was 94 dB(A), and 31% of the workers had a bilateral deficit at 4 kHz.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> The risk doubled after ten years of employment.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Conclusions: Enclosing the machines and providing regular hearing tests should be priorities.</text></sentence>
</passage></document>
<document><id>INVENTED-S0012</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Perte auditive chez les ouvriers des scieries</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Objectif : Estimer la prévalence de la perte auditive due au bruit dans les scieries.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> Matériel et méthodes : Une audiométrie tonale a été réalisée chez 286 ouvriers.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> L'exposition au bruit a été enregistrée par des dosimètres individuels sur un poste de 8 heures.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Résultats : L'exposition moyenne était de 94 dB(A) et 31 % des ouvriers présentaient un déficit bilatéral à 4 kHz.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Le risque doublait après dix ans d'ancienneté.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Conclusions : Le capotage des machines et des contrôles réguliers de l'audition devraient être prioritaires.</text></sentence>
</passage></document>
<document><id>INVENTED-S0013</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Self-sampling for cervical cancer screening</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIVE: To test whether self-sampling for human papillomavirus (HPV) increases participation in screening.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> METHODS: Women aged 30-64 years who were overdue for screening received either a kit at home or an invitation letter.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Participation was assessed after six months.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> FINDINGS: Of the 4120 women included, 28.3% were screened in the kit group compared with 11.6% in the letter group.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> High-risk HPV was found in 9.4% of the samples, and most women who tested positive attended the follow-up visit offered to them within three months.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: Mailing kits reaches women who are missed by the usual programme.</text></sentence>
</passage></document>
<document><id>INVENTED-S0013</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>L'autoprélèvement pour le dépistage du cancer du col de l'utérus</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Vérifier si l'autoprélèvement pour la recherche du papillomavirus humain (PVH) accroît la participation au dépistage.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Des femmes de 30 à 64 ans en retard de dépistage ont reçu soit un kit à domicile, soit une lettre d'invitation.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> La participation a été évaluée après six mois.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: Sur les 4120 femmes incluses, 28,3% ont été dépistées dans le groupe kit, contre 11,6% dans le groupe lettre.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Un PVH à haut risque a été retrouvé dans 9,4% des prélèvements.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> La plupart des femmes dont le test était positif se sont rendues dans les trois mois à la consultation de suivi proposée.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> CONCLUSION: L'envoi de kits permet d'atteindre des femmes qui échappent au programme habituel.</text></sentence>
</passage></document>
<document><id>INVENTED-S0014</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Urinary schistosomiasis in schoolchildren living near an irrigation dam</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Irrigation schemes create favourable habitats for the snails that transmit schistosomiasis.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> We examined urine samples from 945 pupils in seven schools near a recently built dam.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Eggs of Schistosoma haematobium were found in 24.6% of the children.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Prevalence was higher in boys and decreased with distance from the reservoir.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> All infected pupils received a single dose of praziquantel (40 mg/kg).</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Eight weeks later, the cure rate was 88%.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> Annual treatment should be combined with better access to safe water.</text></sentence>
</passage></document>
<document><id>INVENTED-S0014</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Bilharziose urinaire chez des écoliers vivant près d'un barrage d'irrigation</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Les aménagements d'irrigation créent des habitats favorables aux mollusques qui transmettent la bilharziose.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> Nous avons examiné les urines de 945 élèves de sept écoles proches d'un barrage de construction récente.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Des œufs de Schistosoma haematobium ont été trouvés chez 24,6 % des enfants.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> La prévalence était plus élevée chez les garçons et diminuait avec la distance à la retenue.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Tous les élèves infectés ont reçu une dose unique de praziquantel (40 mg/kg).</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> Huit semaines plus tard, le taux de guérison était de 88 %.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> Le traitement annuel devrait s'accompagner d'un meilleur accès à l'eau potable.</text></sentence>
</passage></document>
<document><id>INVENTED-S0015</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Heat waves and emergency admissions of older people</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIVE: To quantify the association between heat waves and emergency admissions in people aged 75 years or older.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> METHODS: Daily admissions in five cities were linked to weather data for ten summers.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> We used Poisson regression adjusted for ozone levels and day of the week.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> FINDINGS: Admissions increased by 3.2% for each degree above 32 °C.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Dehydration and acute kidney injury accounted for half of the excess.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: Warning systems should target older people from the first day of a heat wave.</text></sentence>
</passage></document>
<document><id>INVENTED-S0015</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Vagues de chaleur et hospitalisations en urgence des personnes âgées</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Quantifier l'association entre les vagues de chaleur et les hospitalisations en urgence des personnes de 75 ans ou plus.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Les admissions quotidiennes dans cinq villes ont été croisées avec les données météorologiques de dix étés.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Nous avons utilisé une régression de Poisson ajustée sur les concentrations d'ozone et le jour de la semaine.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: Les admissions augmentaient de 3,2% par degré au-dessus de 32 °C.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> La déshydratation et l'insuffisance rénale aiguë représentaient la moitié de cet excès.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: Les systèmes d'alerte devraient cibler les personnes âgées dès le premier jour d'une vague de chaleur.</text></sentence>
</passage></document>
<document><id>INVENTED-S0016</id><passage><infon key="language">EN</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Early skin-to-skin contact in low-birth-weight infants</text></sentence>
</passage><passage><infon key="language">EN</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIVE: To assess the effect of early skin-to-skin contact on neonatal hypothermia.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> METHODS: We followed a prospective cohort of 398 newborns weighing between 1500 and 2499 g.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Axillary temperature was taken every 6 hours for three days.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> FINDINGS: Hypothermia occurred in 17% of infants placed skin to skin within the first hour and in 36% of the others (relative risk, RR: 0.47).</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Exclusive breastfeeding at discharge was also more common after early contact.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: Maternity units should avoid separating mothers from their stable newborns.</text></sentence>
</passage></document>
<document><id>INVENTED-S0016</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Contact peau à peau précoce chez les nouveau-nés de faible poids de naissance</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Évaluer l'effet du contact peau à peau précoce sur l'hypothermie néonatale.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Nous avons suivi une cohorte prospective de 398 nouveau-nés pesant entre 1500 et 2499 g.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> La température axillaire a été prise toutes les 6 heures pendant trois jours.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: Une hypothermie est survenue chez 17% des enfants placés en peau à peau dès la première heure et chez 36% des autres (risque relatif, RR: 0,47).</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> L'allaitement maternel exclusif à la sortie était aussi plus fréquent après un contact précoce.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: Les maternités devraient éviter de séparer les mères de leur nouveau-né lorsque son état est stable.</text></sentence>
</passage></document>
</collection>
