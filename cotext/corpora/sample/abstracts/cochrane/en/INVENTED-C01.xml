<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<COCHRANE_REVIEW ID="INVENTED-C01" REVMAN_VERSION="5" TYPE="INTERVENTION">
<COVER_SHEET><TITLE>Warm compresses for dry eye disease</TITLE></COVER_SHEET>
<MAIN_TEXT>
<SUMMARY><TITLE>Do warm compresses relieve dry eyes?</TITLE>
<SUMMARY_BODY><P>Dry eyes can sting and blur vision. We found that warming the eyelids every day may help a little, but the studies were small and short.</P></SUMMARY_BODY></SUMMARY>
<ABSTRACT>
<ABS_BACKGROUND><P>Warm compresses are often recommended for dry eye, although their benefit is uncertain.</P></ABS_BACKGROUND>
<ABS_OBJECTIVES><P>To assess the effects of warm compresses in adults with dry eye disease.</P></ABS_OBJECTIVES>
<ABS_SEARCH_STRATEGY><P>We searched three bibliographic databases and two trial registers, with no language restrictions.</P></ABS_SEARCH_STRATEGY>
<ABS_SELECTION_CRITERIA><P>We included randomised controlled trials (RCTs) comparing compresses with no treatment.</P></ABS_SELECTION_CRITERIA>
<ABS_DATA_COLLECTION><P>Data were extracted in duplicate and pooled using a random-effects model.</P></ABS_DATA_COLLECTION>
<ABS_RESULTS><P>We included nine RCTs with 742 participants. Compresses slightly reduced symptoms at four weeks (mean difference (MD) -6.2 points, 95% CI -9.8 to -2.6; low-certainty evidence).</P></ABS_RESULTS>
<ABS_CONCLUSIONS><P>Warm compresses may provide modest relief in the short term.</P></ABS_CONCLUSIONS>
</ABSTRACT>
</MAIN_TEXT>
</COCHRANE_REVIEW>
