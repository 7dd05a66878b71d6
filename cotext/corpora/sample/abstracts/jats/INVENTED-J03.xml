<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<article xmlns:xlink="http://www.w3.org/1999/xlink" article-type="research-article" dtd-version="1.1" xml:lang="en">
<front><article-meta><article-id pub-id-type="publisher-id">INVENTED-J03</article-id>
<title-group><article-title>Dietary salt and the progression of chronic kidney disease</article-title></title-group>
<permissions><license license-type="open-access" xlink:href="https://creativecommons.org/licenses/by/4.0/" xml:lang="en"><license-p>CC BY 4.0</license-p></license></permissions>
<abstract><title>Abstract</title>
<sec><title>Introduction</title><p>The effect of salt intake on the decline in kidney function is uncertain.</p></sec>
<sec><title>Methods</title><p>Urinary sodium was measured over 24 hours in 487 patients with stage 3 disease. The glomerular filtration rate (GFR) was estimated annually for five years.</p></sec>
<sec><title>Results</title><p>Mean salt intake was 9.2 g per day. GFR fell by 3.1 mL/min/1.73 m<sup>2</sup> per year in the highest tertile, compared with 1.7 in the lowest. The association was stronger in patients with proteinuria.</p></sec>
<sec><title>Conclusion</title><p>High salt intake is associated with faster progression of kidney disease.</p></sec>
</abstract>
</article-meta></front>
<sub-article article-type="translation" id="s1" xml:lang="fr"><front-stub>
<title-group><article-title>Sel alimentaire et progression de la maladie rénale chronique</article-title></title-group>
<abstract><title>Résumé</title>
<sec><title>Introduction</title><p>L’effet de la consommation de sel sur le déclin de la fonction rénale est incertain.</p></sec>
<sec><title>Méthodes</title><p>La natriurèse des 24 heures a été mesurée chez 487 patients au stade 3 de la maladie. Le débit de filtration glomérulaire (DFG) a été estimé chaque année pendant cinq ans.</p></sec>
<sec><title>Résultats</title><p>La consommation moyenne de sel était de 9,2 g par jour. Le DFG a baissé de 3,1 mL/min/1,73 m<sup>2</sup> par an dans le tertile supérieur, contre 1,7 dans le tertile inférieur. L’association était plus forte chez les patients protéinuriques.</p></sec>
<sec><title>Conclusion</title><p>Une forte consommation de sel est associée à une progression plus rapide de la maladie rénale.</p></sec>
</abstract>
</front-stub></sub-article>
</article>
