<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<article xmlns:xlink="http://www.w3.org/1999/xlink" article-type="research-article" dtd-version="1.1" xml:lang="en">
<front><article-meta><article-id pub-id-type="publisher-id">INVENTED-J04</article-id>
<title-group><article-title>Prevention of pressure ulcers in intensive care</article-title></title-group>
<permissions><license license-type="open-access" xlink:href="https://creativecommons.org/licenses/by/4.0/" xml:lang="en"><license-p>CC BY 4.0</license-p></license></permissions>
<abstract><title>Abstract</title>
<sec><title>Objective</title><p>To assess whether a foam dressing prevents sacral pressure ulcers.</p></sec>
<sec><title>Method</title><p>This open-label trial included 266 mechanically ventilated patients. A nurse examined their skin daily until discharge.</p></sec>
<sec><title>Results</title><p>An ulcer developed in 4.5% of patients with the dressing and 12.0% of those without it (p = 0.03). No allergic reaction was observed.</p></sec>
<sec><title>Conclusion</title><p>The dressing is a useful addition to regular repositioning.</p></sec>
</abstract>
</article-meta></front>
<sub-article article-type="translation" id="s1" xml:lang="fr"><front-stub>
<title-group><article-title>Prévention des escarres en réanimation</article-title></title-group>
<abstract><title>Résumé</title>
<sec><title>Objectif</title><p>Évaluer si un pansement hydrocellulaire prévient les escarres sacrées.</p></sec>
<sec><title>Méthode</title><p>Cet essai ouvert a inclus 266 patients sous ventilation mécanique. Leur peau était examinée chaque jour par un infirmier jusqu’à la sortie.</p></sec>
<sec><title>Résultats</title><p>Une escarre est apparue chez 4,5 % des patients avec pansement et 12,0 % des patients sans pansement (p = 0,03). Aucune réaction allergique n’a été observée.</p></sec>
<sec><title>Conclusion</title><p>Le pansement complète utilement les changements de position réguliers.</p></sec>
</abstract>
</front-stub></sub-article>
</article>
