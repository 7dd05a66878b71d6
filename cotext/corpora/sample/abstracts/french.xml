<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<collection><source></source><date></date><key></key>
<document><id>INVENTED-F0001</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Dépistage de la rétinopathie diabétique par télémédecine</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Évaluer un programme de dépistage de la rétinopathie diabétique par lecture à distance de photographies du fond d'œil.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Un rétinographe mobile a circulé dans 14 centres de santé pendant un an.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Les clichés ont été interprétés par deux ophtalmologistes.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: Parmi les 1072 patients examinés, 18,4% présentaient une rétinopathie.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Le délai médian de consultation spécialisée est passé de 140 à 35 jours.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: La télémédecine améliore l'accès au dépistage dans les zones dépourvues de spécialistes.</text></sentence>
</passage></document>
<document><id>INVENTED-F0002</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Observance de l'hygiène des mains en réanimation</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>CONTEXTE: Les infections associées aux soins sont fréquentes en réanimation.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> MÉTHODES: Nous avons observé 2450 occasions d'hygiène des mains avant et après l'installation de distributeurs de solution hydroalcoolique au pied des lits.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> Les résultats étaient restitués chaque mois aux équipes.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> RÉSULTATS: L'observance est passée de 48% à 73% (p&lt;0,001).</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> Elle restait plus faible la nuit que le jour.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> L'incidence des bactériémies a diminué de 5,2 à 3,1 pour 1000 journées d'hospitalisation.</text></sentence>
<sentence><infon key="sentnum">6</infon><offset>-1</offset><text> CONCLUSION: Des mesures simples permettent d'améliorer les pratiques des soignants.</text></sentence>
</passage></document>
<document><id>INVENTED-F0003</id><passage><infon key="language">FR</infon><infon key="section">title</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>Envenimations par morsure de serpent en zone de savane</text></sentence>
</passage><passage><infon key="language">FR</infon><infon key="section">abstract</infon><offset>-1</offset>
<sentence><infon key="sentnum">0</infon><offset>-1</offset><text>OBJECTIF: Décrire la prise en charge des morsures de serpent dans un hôpital régional.</text></sentence>
<sentence><infon key="sentnum">1</infon><offset>-1</offset><text> PATIENTS ET MÉTHODES: Nous avons analysé rétrospectivement les dossiers de 263 patients admis en quatre ans.</text></sentence>
<sentence><infon key="sentnum">2</infon><offset>-1</offset><text> RÉSULTATS: Les deux tiers des morsures étaient survenus pendant les travaux agricoles.</text></sentence>
<sentence><infon key="sentnum">3</infon><offset>-1</offset><text> Un trouble de la coagulation était présent dans 57% des cas.</text></sentence>
<sentence><infon key="sentnum">4</infon><offset>-1</offset><text> La létalité était de 2,1% lorsque l'antivenin était administré dans les 6 heures, contre 9,6% au-delà.</text></sentence>
<sentence><infon key="sentnum">5</infon><offset>-1</offset><text> CONCLUSION: La mise à disposition d'antivenin dans les centres périphériques pourrait réduire la mortalité.</text></sentence>
</passage></document>
</collection>
